"""Titles, years, ids, ratings and reviews, read the same way in every format."""

import html
import re
from datetime import date, datetime
from pathlib import PurePosixPath
from typing import NoReturn

import nh3
from django.utils.translation import gettext as _

from movierec.core.files.tables import BLANKS
from movierec.core.files.text import parse_number, tidy
from movierec.imports.formats.dates import read_moment, seconds
from movierec.imports.formats.entries import AmbiguousFile, ImportEntry, Note, QuestionKind
from movierec.imports.formats.scales import read_rating
from movierec.movies.facts import IDS, LONGEST_TITLE
from movierec.movies.titles import YEARS
from movierec.ratings.models import LONGEST_TAG, MarkKind
from movierec.ratings.precedence import Score
from movierec.ratings.services import MOST_TAGS, tag_names

CONST = re.compile(r"\btt(\d{1,10})\b", re.IGNORECASE | re.ASCII)
GROUPED_ID = re.compile(r"[1-9]\d{0,2}[.,](?!000)\d{3}")
DATED_YEAR = re.compile(r"\(?(\d{4})\)?(?:[-–/].*)?|\d\d?[/.-]\d\d?[/.-](\d{4})(?: .*)?")
# Only what Letterboxd and Criticker allow in a review is markup: "x <y" and "<3" are text.
STRAY_BRACKET = re.compile(
    r"<(?!/?(?:a|b|i|u|p|br|em|strong|blockquote|script|style)\b[^<>]*>)", re.I
)
LINK = re.compile(r"""<a\s[^<>]*?href=["'](https?://[^"'<>]+)["'][^<>]*>([^<]*)</a>""", re.I)
# Trakt names the file of a member's own list "lists-list-12-its-name" or "lists/list-its-name".
CUSTOM_LIST = re.compile(r"(lists[-_])?list[-_]", re.I)
WATCHLIST_NAME = re.compile("watch|wish|(want|plan)?to(watch|see)|(un|not)(watched|seen)")
NEUTRAL_WORDS = {
    *["my", "i", "have", "ve", "all", "film", "films", "movie", "movies", "list", "ids", "export"],
    *["lists", "copy", "of", "imdb", "tmdb", "letterboxd", "trakt"],
}


def read_title(text: str) -> str:
    return " ".join(tidy(text).split())[:LONGEST_TITLE].rstrip()


def read_id(text: str) -> int | None:
    if GROUPED_ID.fullmatch(text):  # A spreadsheet has shown it in thousands.
        text = text[:-4] + text[-3:]
    number = parse_number(text) if text else None
    return int(number) if number and number.is_integer() and int(number) in IDS else None


def read_const(text: str) -> int | None:
    """The number in an IMDb id or link."""
    return read_id(match[1]) if (match := CONST.search(text)) else None


def set_year(entry: ImportEntry, text: str) -> None:
    """Set the ids first, because a film that has an id can do without its year."""
    if text.casefold() in BLANKS or text == "0":
        return
    year = read_id(match[1] or match[2] if (match := DATED_YEAR.fullmatch(text)) else text)
    if year and year in YEARS:
        entry.year = year
    elif not (entry.imdb_id or entry.tmdb_id):
        entry.add_note(Note.BAD_YEAR, text)


def moment_in(entry: ImportEntry, text: str, order: str) -> date | None:
    """An unreadable date costs the row only its date."""
    if text.casefold() in BLANKS or text == "0":
        return None
    if (moment := read_moment(text, order)) is None:
        entry.add_note(Note.BAD_DATE, text)
    return moment


def set_score(
    entry: ImportEntry, text: str, scale: int, moment: date | None, *, zero_counts: bool = False
) -> None:
    """A zero that means "not rated" leaves the film unrated, and seen if it has a date."""
    rating = read_rating(text)
    if rating and rating.means_unrated(scale) and not zero_counts:
        if moment:
            put_on_list(entry, MarkKind.SEEN.value, moment)
    elif half_stars := rating and rating.half_stars(scale):
        time = int(seconds(moment))
        date_only = bool(time) and not isinstance(moment, datetime)
        entry.activity.score = Score(half_stars, time, date_only)
    else:
        entry.add_note(Note.BAD_RATING, text)


def set_tags(entry: ImportEntry, day: date, tags: list[str]) -> None:
    names = tag_names(tags)
    if (fitting := tag_names(name[:LONGEST_TAG] for name in names)[:MOST_TAGS]) != names:
        entry.add_note(Note.TAGS_CUT)
    if fitting:
        entry.activity.tags[day.isoformat()] = fitting


def html_to_text(markup: str) -> str:
    markup = STRAY_BRACKET.sub("&lt;", markup)
    markup = LINK.sub(lambda a: a[1] if a[1] == a[2] else f"{a[2]} ({a[1]})", markup)
    markup = re.sub(r"<br\b[^<>]*>\n?", "\n", markup, flags=re.I)
    markup = re.sub(r"</?(?:p|blockquote)\b[^<>]*>", "\n\n", markup, flags=re.I)
    return tidy(re.sub(r"\n{3,}", "\n\n", html.unescape(nh3.clean(markup, tags=set()))))


def put_on_list(entry: ImportEntry, meaning: str, moment: date | None) -> None:
    entry.activity.marks[meaning] = seconds(moment)
    entry.watched = meaning == MarkKind.SEEN


def meaning_in_name(file: str) -> str | None:
    """The kind of mark that a file's name stands for, if it is one of the usual names.

    Any other word may turn the meaning round, as in "never seen" or "to watch again".
    """
    path = PurePosixPath(file)
    words = re.findall(r"[^\W\d_]+", path.stem.casefold())
    if CUSTOM_LIST.match(path.stem) or in_lists_folder(path):
        return None
    if is_likes(path):
        return MarkKind.LIKED.value
    name = "".join(word for word in words if word not in NEUTRAL_WORDS)
    if "watchlist" in words or WATCHLIST_NAME.fullmatch(name):
        return MarkKind.WATCHLIST.value
    if name in ("likes", "liked", "favorites", "favourites"):
        return MarkKind.LIKED.value
    return MarkKind.SEEN.value if name in ("watched", "seen") else None


def is_likes(path: PurePosixPath) -> bool:
    """Only its path tells Letterboxd's file of liked films from its watchlist."""
    return (path.parent.name.lower(), path.stem.lower()) == ("likes", "films")


def in_lists_folder(path: PurePosixPath) -> bool:
    return (path.parent.name.lower(), path.suffix.lower()) == ("lists", ".csv")


def ask_meaning(file: str) -> NoReturn:
    message = _("%(file)s lists films without ratings, and its name doesn’t say why.")
    raise AmbiguousFile(QuestionKind.MEANING, message % {"file": file})
