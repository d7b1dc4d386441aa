"""Every format that is a table. They differ in little but their column names and scale."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.utils.translation import gettext as _

from movierec.core.files.errors import BadValue
from movierec.core.files.formulas import unescape
from movierec.core.files.tables import BLANKS, Table, find_table
from movierec.imports.formats import limits, values
from movierec.imports.formats.dates import day_of, evident_order, seconds
from movierec.imports.formats.entries import (
    Answers,
    Asked,
    Entry,
    Note,
    Question,
    Reading,
    Review,
    Source,
    Unrecognised,
)
from movierec.imports.formats.scales import evident_scale, read_rating, scale_in_heading
from movierec.imports.formats.title_types import doubts_by_type
from movierec.movies.titles import fold, parse_title

# What a column can be called, as `column_name` gives it, without accents. Earlier names win.
COLUMNS = {
    "title": "title (film|movie)(title|name) name film movie titre titel titolo titulo (ten)?phim",
    "original": "originaltitle",
    "year": "year (release|film|movie)year yearofrelease released annee jahr anno ano nam",
    "imdb": "const imdbid tconst",
    "link": "imdb(url|link)? url link",
    "tmdb": "tmdb(id)?",
    "uri": "letterboxduri",
    "type": "(title|media)type",
    "rating": (
        r"(your|my)(rating|score|stars)((out)?(of)?\d.*)? yourated"
        r" (rating|score|stars|starrating)((out)?(of)?\d.*|stars)? bewertung voto nota diem"
    ),
    "date": "daterated rated(at|on) ratingdate date created timestamp datum fecha data ngay",
    "watched": "watch(ed)?date date(watched|seen) (watched|seen)(at|on)",
    "rewatch": "rewatch",
    "review": "(mini|my)?review comments? notes",
}
NAMES = [(column, re.compile(name)) for column in COLUMNS for name in COLUMNS[column].split()]
# A source is known by having all of these columns.
SIGNATURES = [
    (Source.LETTERBOXD, {"letterboxduri"}, 5),
    (Source.IMDB, {"const"}, 10),
    (Source.MOVIELENS, {"movieid", "imdbid", "tmdbid", "title"}, 5),
    (Source.CRITICKER, {"score", "filmname", "daterated"}, 100),
    (Source.MOVIEREC, {"imdbid", "tmdbid", "title", "year", "rating", "watcheddate"}, 5),
]
YES = {"yes", "y", "true", "1", "x"}

Cells = dict[str, str]


def read_sheet(content: bytes, name: str, answers: Answers, left: limits.Allowance) -> Reading:
    table = find_table(io.BytesIO(content), name, _names_films)
    table = table or find_table(io.BytesIO(content), name, _is_one_title_column)
    if table is None:
        raise Unrecognised
    left.spend(lines=max(content.count(b"\n"), content.count(b"\r")))
    columns = _columns(table.header)
    sheet = _Sheet(name, table.header, columns, _rows(table, columns, left), answers)
    entries = [sheet.entry(line, cells) for line, cells in sheet.rows]
    return Reading(sheet.source, entries, sheet.scale if "rating" in columns else None)


def _columns(header: Sequence[str]) -> dict[str, str]:
    """The header's own name for each of `COLUMNS` that it has."""
    named = [
        (rank, at, name) for at, name in enumerate(header) if (rank := _rank(name)) is not None
    ]
    return {NAMES[rank][0]: name for rank, _, name in sorted(named, reverse=True)}


@lru_cache(maxsize=1024)
def _rank(name: str) -> int | None:
    plain = fold(name)
    return next((rank for rank, (_, known) in enumerate(NAMES) if known.fullmatch(plain)), None)


def _names_films(header: list[str]) -> bool:
    columns = _columns(header).keys()
    told = columns & {"year", "rating", "watched", "imdb", "tmdb"}
    return bool(told) if "title" in columns else bool(told & {"imdb", "tmdb"}) and len(told) > 1


def _is_one_title_column(header: list[str]) -> bool:
    return sum(map(bool, header)) == 1 and "title" in _columns(header)


def _rows(table: Table, columns: dict[str, str], left: limits.Allowance) -> list[tuple[int, Cells]]:
    rows: list[tuple[int, Cells]] = []
    for row in table:
        left.spend(rows=1)
        if row.cells == ["```"]:  # the end of a table copied from a chat
            continue
        try:
            row.check_width()
            cells = {column: text for column, name in columns.items() if (text := row.text(name))}
        except BadValue:
            cells = {"unreadable": values.read_title(table.separator.join(row.cells[:20]))}
        rows.append((row.line, cells))
    return rows


def _untangle_title(entry: Entry) -> None:
    """`Prestige, The (2006)` and `Seven (a.k.a. Se7en)`. Other brackets belong to the title."""
    title, year, others = parse_title(entry.title)
    if year:
        if entry.year not in (None, year):
            return
        entry.title, entry.year = entry.title.rpartition(f"({year}")[0].rstrip(), year
    if not entry.title.startswith(title) or "(a.k.a" in entry.title.lower():
        entry.title = title
        entry.original_title = entry.original_title or next(iter(others), "")


@dataclass
class _Sheet:
    name: str
    header: Sequence[str]
    columns: dict[str, str]
    rows: list[tuple[int, Cells]]
    answers: Answers

    def column(self, *columns: str) -> list[str]:
        return [cells[column] for _, cells in self.rows for column in columns if column in cells]

    @cached_property
    def layout(self) -> tuple[Source, int | None]:
        for source, names, scale in SIGNATURES:
            if names <= set(self.header):
                return source, scale
        return Source.SHEET, None

    @property
    def source(self) -> Source:
        return self.layout[0]

    @cached_property
    def scale(self) -> int:
        written = [rating for rating in map(read_rating, self.column("rating")) if rating]
        stated = scale_in_heading(self.columns["rating"]) or self.layout[1]
        if scale := stated or self.answers.scale or evident_scale(written):
            return scale
        numbers = [rating.value for rating in written if not rating.scale]
        message = _(
            "The ratings in %(file)s run from %(low)s to %(high)s, which fits more than one scale."
        )
        span = {"low": f"{min(numbers):g}", "high": f"{max(numbers):g}"}
        raise Question(Asked.SCALE, message % {"file": self.name, **span})

    @cached_property
    def date_order(self) -> str:
        return self.answers.date_order or evident_order(self.column("date", "watched"))

    @cached_property
    def doubts(self) -> dict[str, Note]:
        return doubts_by_type(self.column("type"))

    @cached_property
    def is_list(self) -> bool:
        """Whether a row that says nothing but the film's name means something."""
        if self.source == Source.IMDB and "position" in self.header:
            # In the 2017 layout, ratings and lists have the same columns.
            mostly_rated = len(self.column("rating")) >= len(self.rows) / 2
            return not (mostly_rated and "yourated" in self.header)
        return not self.columns.keys() & {"rating", "watched", "review"}

    def entry(self, line: int, cells: Cells) -> Entry:
        entry = Entry(self.name, line)
        if "unreadable" in cells:
            entry.remark(Note.BAD_ROW, cells["unreadable"])
            return entry
        self.read_film(entry, cells)
        self.read_said(entry, cells)
        if doubt := self.doubts.get(cells.get("type", "")):
            entry.remark(doubt, cells["type"])
        return entry

    def read_film(self, entry: Entry, cells: Cells) -> None:
        entry.title = values.read_title(unescape(cells.get("title", "")))
        entry.original_title = values.read_title(cells.get("original", ""))
        entry.title = entry.title or entry.original_title
        imdb = cells.get("imdb", "")
        entry.imdb_id = values.read_id(imdb) or values.read_const(f"{imdb} {cells.get('link', '')}")
        entry.tmdb_id = values.read_id(cells.get("tmdb", ""))
        values.set_year(entry, cells.get("year", ""))
        if self.source != Source.MOVIEREC:
            _untangle_title(entry)
        # In a diary the link leads to the viewing; elsewhere, to the film.
        if "watched" not in self.columns:
            entry.own_id = cells.get("uri", "").casefold()

    def read_said(self, entry: Entry, cells: Cells) -> None:
        logged, watched = (
            values.moment_in(entry, cells.get(column, ""), self.date_order)
            for column in ("date", "watched")
        )
        entry.from_diary = self.source == Source.LETTERBOXD and "watched" in self.columns
        if (rating := cells.get("rating", "")).casefold() not in BLANKS:
            # A diary can be filled in years later, with the opinion of the time.
            when = (watched or logged) if entry.from_diary else (logged or watched)
            values.set_score(entry, rating, self.scale, when)
        if watched:
            rewatch = fold(cells.get("rewatch", "")).rstrip(".") in YES
            entry.said.add_viewing(day_of(watched), rewatch)
        if "review" in cells and (body := self.review_text(cells["review"])):
            entry.said.reviews.append(Review(body, seconds(logged or watched)))
        if self.is_list:
            values.put_on_list(entry, values.list_meaning(self.name, self.answers.meaning), logged)
        elif watched or self.source in (Source.LETTERBOXD, Source.MOVIEREC):
            values.put_on_list(entry, "seen", watched or logged)
        elif not entry.said:
            entry.remark(Note.NO_RATING)

    def review_text(self, text: str) -> str:
        return unescape(text) if self.source == Source.SHEET else values.html_to_text(text)
