"""Titles as people read them, and keys under which their spellings meet. Knows no Django."""

import re
import unicodedata
from typing import NamedTuple

YEARS = range(1870, 2101)
LONGEST_KEY = 100

ENGLISH_ARTICLES = ("the", "a", "an")
FOREIGN_ARTICLES = (
    *("le", "la", "les", "un", "une", "il", "lo", "gli", "una", "uno", "el", "los", "las"),
    *("der", "die", "das", "ein", "eine", "het", "een", "det", "den", "ett"),
)
# Also ordinary words at the end of an English title ("Lucy, I"), so they are taken for articles
# only in an original title, which MovieLens puts in brackets.
DOUBTFUL_ARTICLES = ("i", "o", "os", "as", "um", "uma", "de", "en", "et", "az")
NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}

_YEAR = re.compile(r"\((\d{4})(?:\s*[-–]\s*(?:\d{4})?)?\)(?:\s*\((?:V|TV|VG)\))?$")
_BRACKETS = re.compile(r"\s\(((?:[^()]|\([^()]*\))+)\)$")
_AKA = re.compile(r"^a\.?k\.?a\b\.?\s*", re.IGNORECASE)
_TRAILING_WORD = re.compile(r"(.+?), (\w+|[Ll]['’])(: .+| - .+)?")
_LEADING_ARTICLE = re.compile(rf"^\W*(?:{'|'.join(ENGLISH_ARTICLES)})\s+(?=.*\w)")
_WORD = re.compile(r"[^\W_]+")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
    | {"&": " and "}
    | dict.fromkeys("'’‘`ʼ", "")
)


class ParsedTitle(NamedTuple):
    title: str
    year: int | None
    other_titles: tuple[str, ...]


def parse_title(text: str) -> ParsedTitle:
    """`Leopard, The (Gattopardo, Il) (1963)` is The Leopard, of 1963, also Il Gattopardo."""
    text = " ".join(text.split())
    year = None
    if (match := _YEAR.search(text)) and match.start() and int(match[1]) in YEARS:
        year, text = int(match[1]), text[: match.start()].rstrip()
    others: list[str] = []
    while match := _BRACKETS.search(text):
        text = text[: match.start()]
        if other := _AKA.sub("", match[1].strip()):
            others.insert(0, article_first(other, original=True))
    return ParsedTitle(article_first(text), year, tuple(others))


def article_first(title: str, *, original: bool = False) -> str:
    """`Prestige, The` is The Prestige, and `Avventura, L'` is L'Avventura."""
    if ", " not in title or not (match := _TRAILING_WORD.fullmatch(title)):
        return title
    name, article, subtitle = match[1], match[2], match[3] or ""
    if article[-1] in "'’":
        return f"{article}{name}{subtitle}"
    articles = ENGLISH_ARTICLES + FOREIGN_ARTICLES + (DOUBTFUL_ARTICLES if original else ())
    if article.lower() not in articles or name.lower().endswith(f" {article.lower()}"):
        return title
    if article.lower() == "die" and not original and name.lower().startswith("die"):
        return title  # Die, Monster, Die
    return f"{article} {name}{subtitle}"


def fold(text: str) -> str:
    """In lower case, without accents or apostrophes, and with & spelled out."""
    if text.isascii():
        return text.lower().replace("&", " and ").replace("'", "").replace("`", "")
    letters = unicodedata.normalize("NFKD", text)
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.casefold().translate(_PLAIN)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def title_key(title: str) -> str:
    """The same for spellings that differ in case, accents, punctuation, spacing, a leading
    English article, & for "and", or a sequel's Roman numeral. Sorts as a shelf would."""
    folded = fold(article_first(title.strip()))
    first, *rest = _WORD.findall(_LEADING_ARTICLE.sub("", folded)) or ["".join(folded.split())]
    return (first + "".join([NUMERALS.get(word, word) for word in rest]))[:LONGEST_KEY]
