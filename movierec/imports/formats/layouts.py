"""What the columns of a table mean, and which service a set of columns comes from.

Every column name here is in the form that `column_name` gives.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from movierec.imports.formats.entries import ImportSource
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


@dataclass(frozen=True)
class Layout:
    source: ImportSource
    signature: set[str]  # A table that has all of these columns has this layout.
    scale: int | None = None
    # The columns that `COLUMNS` doesn't know, or would take for something else.
    special: dict[str, str] = field(default_factory=dict)
    # These hold nothing of the member's own, so the report doesn't list them as unused.
    ignored: set[str] = field(default_factory=set)
    html_reviews: bool = False
    lists_seen_films: bool = False  # A row with no rating and no date is still a seen film.

    def columns_in(self, header: Sequence[str]) -> dict[str, str]:
        """The header's own name for each of `COLUMNS` that it has."""
        special = {column: name for column, name in self.special.items() if name in header}
        return _known_columns(header) | special


def _names(text: str) -> set[str]:
    return set(text.split())


LIST_COLUMNS = {"position": "position", "note": "description"}
LETTERBOXD_LIST = Layout(
    ImportSource.LETTERBOXD,
    _names("position name year url description"),
    special=LIST_COLUMNS | {"uri": "url"},
    html_reviews=True,
)
LAYOUTS = [
    Layout(ImportSource.LETTERBOXD, {"letterboxduri"}, 5, html_reviews=True, lists_seen_films=True),
    LETTERBOXD_LIST,
    Layout(
        ImportSource.IMDB,
        {"const"},
        10,
        special=LIST_COLUMNS,
        ignored=_names(
            "position modified created imdbrating runtimemins genres numvotes directors"
            " releasedate releasedatemonthdayyear"
        ),
    ),
    Layout(
        ImportSource.MOVIELENS,
        _names("movieid imdbid tmdbid title"),
        5,
        ignored=_names("movieid averagerating"),
    ),
    Layout(ImportSource.CRITICKER, _names("score filmname daterated"), html_reviews=True),
    Layout(
        ImportSource.TMDB,
        _names("tmdbid type name releasedate yourrating"),
        10,
        ignored=_names("seasonnumber episodenumber rating"),
    ),
    Layout(
        ImportSource.SIMKL,
        _names("simklid title type"),
        10,
        special={"status": "watchlist", "review": "memo"},
        ignored=_names("simklid lastepwatched tvdb tvdbid malid"),
    ),
    Layout(
        ImportSource.YAMTRACK,
        _names("mediaid source mediatype"),
        10,
        special={"tmdb": "mediaid", "id_source": "source", "watched": "enddate"},
        ignored=_names(
            "image seasonnumber episodenumber progress startdate createdat progressedat"
        ),
    ),
    Layout(
        ImportSource.MOVIEREC,
        _names("imdbid tmdbid title year rating watcheddate"),
        5,
        html_reviews=True,
        lists_seen_films=True,
    ),
    Layout(ImportSource.SHEET, set()),
]


def layout_of(header: Sequence[str]) -> Layout:
    return next(layout for layout in LAYOUTS if layout.signature <= set(header))


def is_header(header: list[str]) -> bool:
    columns = layout_of(header).columns_in(header).keys()
    others = columns & {"year", "rating", "watched", "status", "imdb", "tmdb"}
    if "title" in columns:
        return bool(others)
    return bool(others & {"imdb", "tmdb"}) and len(others) > 1


def is_header_of_bare_list(header: list[str]) -> bool:
    """Whether it has a column of titles or ids, either alone or with a date."""
    columns = _known_columns(header).keys()
    return bool(columns & {"title", "imdb"}) and ("date" in columns or sum(map(bool, header)) == 1)


def _known_columns(header: Sequence[str]) -> dict[str, str]:
    ranked = [
        (rank, at, name) for at, name in enumerate(header) if (rank := _rank(name)) is not None
    ]
    return {PATTERNS[rank][0]: name for rank, _, name in sorted(ranked, reverse=True)}


def _rank(name: str) -> int | None:
    plain = fold(name)
    return next((rank for rank, (_, known) in enumerate(PATTERNS) if known.fullmatch(plain)), None)
