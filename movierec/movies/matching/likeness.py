"""Whether two differently spelled titles of one year name the same film. Knows no Django."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from rapidfuzz import fuzz

from movierec.movies.titles import (
    ENGLISH_ARTICLES,
    FOREIGN_ARTICLES,
    NUMERALS,
    article_first,
    fold,
    words,
)

_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
)
_SUFFIXES = ["st", "nd", "rd", *["th"] * 10]
SAME_WORD = {
    **NUMERALS,
    **{word: str(n) for n, word in enumerate(_ONES.split(), 1)},
    **{word: str(10 * n) for n, word in enumerate(_TENS.split(), 2)},
    **{word: f"{n + 1}{_SUFFIXES[n]}" for n, word in enumerate(_ORDINALS.split())},
    **{"doctor": "dr", "mister": "mr", "saint": "st", "brothers": "bros", "versus": "vs"},
}
# Also words, so they count as numbers only at the end of a title or of one of its parts.
LONE_NUMERALS = {"i": "1", "v": "5", "x": "10"}
# These say nothing before a number, but "The Final Chapter" is not "The Final".
INSTALMENTS = {"part", "pt", "vol", "volume", "episode", "chapter"}
FILLERS = {*ENGLISH_ARTICLES, *INSTALMENTS, "and", "3d"}
SYMBOLS = str.maketrans({"♥": " heart ", "❤": " heart ", "@": " at ", "$": "s"})
MOST_PARTS = 6

# A subtitle, an alternative title, or a credit such as "Bram Stoker's".
_BREAK = re.compile(
    r":\s|\s[-–—]+\s|[()\[\]]|[,;]\s+or\b|\sor(?=[,:])|\spresents?\b|\.\.\.|…", re.I
)
_CREDIT = re.compile(
    r"(?!(?:The|A|An|My|His|Her|Our) )"
    r"(?:(?:[A-Z][^\s:]* (?:and |& )?){1,2}[A-Z]\S*?(?:['’]s|s['’]) |\S+['’]s (?=The ))"
)
_PUNCTUATION = re.compile(r"""[\s.,:;!?\-–—·"“”()/]""")


class Likeness(IntEnum):
    NONE = 0
    POSSIBLE = 1  # worth asking about
    LIKELY = 2  # enough if the year is the same and no other film is as like
    SAME = 3


class Shape(NamedTuple):
    """A title's telling words, whole and in its parts."""

    words: tuple[str, ...]
    parts: tuple[tuple[str, ...], ...]
    credited: bool  # Its first part is a credit, such as "Bram Stoker's".

    @property
    def joined(self) -> str:
        return "".join(self.words)

    @property
    def numbers(self) -> list[str]:
        return re.findall(r"\d+", " ".join(self.words))


def spelling(title: str) -> str:
    """The same only for titles that differ in no more than case, accents and punctuation."""
    return _PUNCTUATION.sub("", fold(title)) or title


def shape(title: str) -> Shape:
    title = article_first(title).translate(SYMBOLS)
    if credit := _CREDIT.match(title):
        title = f"{credit[0]}: {title[credit.end() :]}"
    parts = []
    for text in _BREAK.split(title, MOST_PARTS):
        found = [SAME_WORD.get(word, word) for word in words(text)]
        if len(found) > 1:
            found[-1] = LONE_NUMERALS.get(found[-1], found[-1])
        last = INSTALMENTS.intersection(found[-1:])
        if telling := (*(word for word in found if word not in FILLERS), *last):
            parts.append(telling)
    return Shape(sum(parts, ()), tuple(parts), bool(credit))


def likeness(wanted: Shape, known: Shape) -> Likeness:
    if not wanted.words or not known.words:
        return Likeness.NONE
    if wanted.joined == known.joined:
        return Likeness.SAME
    shorter, longer = sorted([wanted, known], key=lambda title: len(title.joined))
    return max(_shortened(shorter, longer, longer is wanted), _misspelled(wanted, known))


def _shortened(shorter: Shape, longer: Shape, wanted_longer: bool) -> Likeness:
    extra = _left_over(shorter.words, longer.words)
    runs = combinations(range(len(longer.parts) + 1), 2)
    is_part = any("".join(sum(longer.parts[a:b], ())) == shorter.joined for a, b in runs)
    if extra and (extra == ["1"] or (extra == [longer.words[0]] and extra[0] in FOREIGN_ARTICLES)):
        return Likeness.LIKELY
    if extra and extra[-1].isdigit() and extra[-1] == longer.words[-1]:
        return Likeness.POSSIBLE if is_part else Likeness.NONE  # a sequel
    if is_part:
        # "Inception: The Cobol Job" is not "Inception", while "Borat" is "Borat: Cultural…".
        spin_off = wanted_longer and shorter.words == longer.parts[0]
        # One word is too little: "Fullmetal Alchemist: Brotherhood" is not "Brotherhood".
        one_word = wanted_longer and len(shorter.words) == 1 and not longer.credited
        return Likeness.POSSIBLE if spin_off or one_word else Likeness.LIKELY
    if extra is None or len(shorter.words) < 2:
        return Likeness.NONE
    begins = longer.joined.startswith(shorter.joined)
    if len(shorter.words) >= 3 and (begins or len(extra) <= len(shorter.words) / 2):
        return Likeness.LIKELY
    if len(shorter.parts) > 1 and len(extra) == 1:
        return Likeness.LIKELY
    return Likeness.POSSIBLE if len(extra) <= len(shorter.words) else Likeness.NONE


def _misspelled(wanted: Shape, known: Shape) -> Likeness:
    if wanted.numbers != known.numbers or min(len(wanted.joined), len(known.joined)) < 6:
        return Likeness.NONE
    if [word[0] for word in wanted.words] != [word[0] for word in known.words]:
        return Likeness.NONE  # A slip seldom changes a word's first letter, but a pun does.
    score = fuzz.ratio(wanted.joined, known.joined)
    if score >= 92 and len(wanted.joined) >= 10:
        return Likeness.LIKELY
    return Likeness.POSSIBLE if score >= 86 else Likeness.NONE


def _left_over(part: Sequence[str], whole: Sequence[str]) -> list[str] | None:
    """The other words of `whole`, if it has all those of `part` in order."""
    extra, found = [], 0
    for word in whole:
        if found < len(part) and word == part[found]:
            found += 1
        else:
            extra.append(word)
    return extra if found == len(part) else None
