"""What the columns of a table mean.

Every column name here is in the form that `column_name` gives.
"""

import re
from collections.abc import Sequence

from django.utils.translation import gettext_lazy as _

from movierec.core.files.tables import column_name
from movierec.movies.titles import fold
from movierec.ratings.models import MarkKind

# The patterns that each column's name may match, without accents. Earlier patterns win.
COLUMNS = {
    "title": "title (film|movie)(title|name) name film movie titre titel titolo titulo (ten)?phim",
    "original": "originaltitle",
    "year": (
        "year (release|film|movie)year yearofrelease released annee jahr anno ano nam releasedate"
    ),
    "imdb": "const imdbid tconst",
    "link": "imdb(url|link)? url link",
    "tmdb": "tmdb(id)?",
    "uri": "letterboxduri",
    "type": "(title|media)type type",
    "status": "(watch)?status",
    "rating": (
        r"(your|my)(rating|score|stars)((out)?(of)?\d.*)? yourated"
        r" (rating|score|stars|starrating)((out)?(of)?\d.*|stars)? bewertung voto nota diem"
    ),
    "date": "daterated rated(at|on) ratingdate date created timestamp datum fecha data ngay",
    "watched": "watch(ed)?date date(watched|seen) (watched|seen)(at|on)",
    "rewatch": "rewatch",
    "tags": "tags?",
    "review": "(mini|my)?review comments? notes",
}
PATTERNS = [(column, re.compile(name)) for column in COLUMNS for name in COLUMNS[column].split()]

IGNORED = "ignore"
# What a member can say that a column holds.
MEANINGS = {
    IGNORED: _("Leave it out"),
    "title": _("Title"),
    "original": _("Original title"),
    "year": _("Year"),
    "rating": _("My rating"),
    "date": _("The day I rated it"),
    "watched": _("The day I watched it"),
    "review": _("Review"),
    "tags": _("Tags"),
    "imdb": _("IMDb id"),
    "tmdb": _("TMDB id"),
}
NAMING_A_FILM = {"title", "original", "imdb", "tmdb"}

UNFINISHED = "unfinished"
STATUSES = {
    word: status
    for status, words in {
        MarkKind.SEEN.value: "completed watched seen finished",
        MarkKind.WATCHLIST.value: (
            "plantowatch planning planned watchlist towatch wanttowatch wanttosee unwatched"
        ),
        UNFINISHED: "watching inprogress paused onhold hold dropped notinteresting",
    }.items()
    for word in words.split()
}


def known_columns(header: Sequence[str]) -> dict[str, str]:
    """The header's own name for each of `COLUMNS` that it has."""
    ranked = [
        (rank, at, name) for at, name in enumerate(header) if (rank := _rank(name)) is not None
    ]
    return {PATTERNS[rank][0]: name for rank, _, name in sorted(ranked, reverse=True)}


def meaning_of(text: str) -> str:
    """The key of `MEANINGS` that this names, or ""."""
    name = column_name(text) or IGNORED
    meanings = [name, *known_columns([name])]
    return next((meaning for meaning in meanings if meaning in MEANINGS), "")


def _rank(name: str) -> int | None:
    plain = fold(name)
    return next((rank for rank, (_, known) in enumerate(PATTERNS) if known.fullmatch(plain)), None)
