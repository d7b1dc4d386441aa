"""Titles, years, ids, ratings and reviews, read the same way in every format."""

import html
import re
from datetime import date, datetime

import nh3
from django.utils.translation import gettext as _

from movierec.core.files.tables import BLANKS, column_name
from movierec.core.files.text import parse_number, tidy
from movierec.imports.formats.dates import read_moment, seconds
from movierec.imports.formats.entries import Asked, Entry, Note, Question
from movierec.imports.formats.scales import read_rating
from movierec.movies.facts import IDS, LONGEST_TITLE
from movierec.movies.titles import YEARS
from movierec.ratings.bulk import Score
from movierec.ratings.models import MarkKind

CONST = re.compile(r"\btt(\d{1,10})\b", re.IGNORECASE | re.ASCII)
DATED_YEAR = re.compile(r"\(?(\d{4})\)?(?:[-–/].*)?")
# Only what Letterboxd and Criticker allow in a review is markup: "x <y" and "<3" are text.
STRAY_BRACKET = re.compile(
    r"<(?!/?(?:a|b|i|u|p|br|em|strong|blockquote|script|style)\b[^<>]*>)", re.I
)
LINK = re.compile(r"""<a\s[^<>]*?href=["'](https?://[^"'<>]+)["'][^<>]*>([^<]*)</a>""", re.I)


def read_title(text: str) -> str:
    return " ".join(tidy(text).split())[:LONGEST_TITLE].rstrip()


def read_id(text: str) -> int | None:
    number = parse_number(text) if text else None
    return int(number) if number and number.is_integer() and int(number) in IDS else None


def read_const(text: str) -> int | None:
    """The number in an IMDb id or link."""
    return read_id(match[1]) if (match := CONST.search(text)) else None


def set_year(entry: Entry, text: str) -> None:
    """Call it once the ids are set: with one of those, a film can do without its year."""
    if text.casefold() in BLANKS or text == "0":
        return
    year = read_id(match[1] if (match := DATED_YEAR.fullmatch(text)) else text)
    if year and year in YEARS:
        entry.year = year
    elif not (entry.imdb_id or entry.tmdb_id):
        entry.remark(Note.BAD_YEAR, text)


def moment_in(entry: Entry, text: str, order: str) -> date | None:
    """An unreadable date costs the row only its date."""
    if text.casefold() in BLANKS or text == "0":
        return None
    if (moment := read_moment(text, order)) is None:
        entry.remark(Note.BAD_DATE, text)
    return moment


def set_score(entry: Entry, text: str, scale: int, moment: date | None) -> None:
    written = read_rating(text)
    if half_stars := written and written.half_stars(scale):
        time = int(seconds(moment))
        entry.said.score = Score(half_stars, time, bool(time) and not isinstance(moment, datetime))
    else:
        entry.remark(Note.BAD_RATING, text)


def html_to_text(markup: str) -> str:
    markup = STRAY_BRACKET.sub("&lt;", markup)
    markup = LINK.sub(lambda a: a[1] if a[1] == a[2] else f"{a[2]} ({a[1]})", markup)
    markup = re.sub(r"<br\b[^<>]*>\n?", "\n", markup, flags=re.I)
    markup = re.sub(r"</?(?:p|blockquote)\b[^<>]*>", "\n\n", markup, flags=re.I)
    return tidy(re.sub(r"\n{3,}", "\n\n", html.unescape(nh3.clean(markup, tags=set()))))


def put_on_list(entry: Entry, meaning: str, moment: date | None) -> None:
    entry.said.marks[meaning] = seconds(moment)
    entry.watched = meaning == MarkKind.SEEN


def list_meaning(file: str, answer: str | None) -> str:
    """The kind of mark that a bare list of films stands for."""
    name = column_name(file.rpartition("/")[2])
    if answer:
        return answer
    if re.search("watchlist|wishlist|towatch|tosee|unwatched|unseen|notwatched|notseen", name):
        return MarkKind.WATCHLIST.value
    if re.search("watched|seen", name):
        return MarkKind.SEEN.value
    message = _("%(file)s lists films without ratings, and its name doesn’t say why.")
    raise Question(Asked.MEANING, message % {"file": file})
