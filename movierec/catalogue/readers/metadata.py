"""A table of films' directors, cast, plots and so on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TypeVar

from movierec.catalogue.readers.rows import Problems, imdb_id, read_rows, source_id, table_with
from movierec.core.files.dates import evident_order, parse_moment
from movierec.core.files.errors import BadValue, FileError
from movierec.core.files.tables import BLANKS, Row, find_table
from movierec.movies.certificates import minimum_age
from movierec.movies.facts import IDS, RUNTIMES, Facts, imdb_const
from movierec.movies.titles import YEARS, parse_title

T = TypeVar("T")

MOST_ROWS = 1_000_000
KEYS = {"movieid", "imdbid"}
FEATURE_COLUMNS = {
    "director": ("directors", "director"),
    "writer": ("writers", "writer"),
    "cast": ("cast", "actors", "stars"),
    "genre": ("genres", "genre"),
    "keyword": ("keywords", "keyword", "tags"),
    "country": ("countries", "country"),
    "language": ("languages", "language"),
    "studio": ("studios", "studio"),
}
PLOT_COLUMNS = ("plot", "overview", "synopsis", "description")
RUNTIME_COLUMNS = ("runtime", "runtimeminutes", "runtimemins", "runtimemin", "duration")
VOTES_COLUMNS = ("votes", "numvotes", "imdbvotes")
RATING_COLUMNS = ("averagerating", "imdbrating")
FACT_COLUMNS = {
    *VOTES_COLUMNS,
    *RATING_COLUMNS,
    *(name for names in FEATURE_COLUMNS.values() for name in names),
    *PLOT_COLUMNS,
    *RUNTIME_COLUMNS,
    *("year", "tmdbid", "othertitles", "originaltitle", "releasedate", "agerating"),
}

_MINUTES = re.compile(r"(\d{1,5}) ?min\w*\.?", re.IGNORECASE)
# A comma parts names, unless it leads up to "Jr." or the like.
_COMMA = re.compile(r"[,;](?! ?(?:[JS]r|I{2,3}|IV)\b)")


@dataclass
class MetadataRow:
    line: int
    source_id: int | None  # Without one, `facts.imdb_id` says which film is meant.
    facts: Facts
    title: str  # only to check that the ids stand for the right films

    @property
    def film(self) -> str:
        return (
            imdb_const(self.facts.imdb_id or 0) if self.source_id is None else str(self.source_id)
        )


def read_metadata(path: Path, problems: Problems) -> list[MetadataRow]:
    with path.open("rb") as stream:
        table = find_table(stream, path.name, KEYS.intersection, MOST_ROWS)
        if table is None:
            message = "%(file)s needs a header row with a movieId or an imdbId column."
            raise FileError(message, file=path.name)
        if not FACT_COLUMNS & set(table.header) and not set(table.header) >= KEYS:
            message = "%(file)s has none of the columns directors, cast, plot, runtime or genres."
            raise FileError(message, file=path.name)
        rows = list(table)
    reader = _FactsReader(path.name, rows, problems)
    entries = []

    def take(row: Row) -> None:
        imdb = imdb_id(row)
        by_imdb = imdb is not None and not row.text("movieid")
        if not by_imdb and "movieid" not in row.columns:
            raise BadValue("The imdbId is missing.")
        film = None if by_imdb else source_id(row, "movieid")
        entries.append(MetadataRow(row.line, film, reader.read(row, imdb), row.text("title")))

    read_rows(table, take, problems, rows)
    if not entries:
        raise problems.nothing_in(path.name, "rows")
    return entries


def read_films(path: Path, problems: Problems) -> list[Facts]:
    """The films of a table that has titles. It needs no ids, and any `movieId` is ignored."""
    with path.open("rb") as stream:
        table = table_with(stream, path.name, ["title"])
        table.most_rows = MOST_ROWS
        rows = list(table)
    reader = _FactsReader(path.name, rows, problems)
    films = []

    def take(row: Row) -> None:
        if not (title := row.text("title")):
            raise BadValue("The film has no title.")
        facts = replace(reader.read(row, imdb_id(row)), title=title)
        if not facts.year and (parsed := parse_title(title)).year:
            others = [*facts.other_titles, *parsed.other_titles]
            facts = replace(facts, title=parsed.title, year=parsed.year, other_titles=others)
        if not (facts.year or facts.release_date or facts.imdb_id):
            raise BadValue("The film needs a year or an imdbId.")
        films.append(facts)

    read_rows(table, take, problems, rows)
    if not films:
        raise problems.nothing_in(path.name, "films")
    return films


class _FactsReader:
    """Reads the facts in a table's rows. A bad cell is reported, and only it is lost."""

    def __init__(self, name: str, rows: list[Row], problems: Problems) -> None:
        self.name, self.problems = name, problems
        # In a file that uses bars anywhere, a comma is part of a name.
        columns = FEATURE_COLUMNS.values()
        self.barred = any("|" in row.text(*names) for row in rows for names in columns)
        self.date_order: str | BadValue
        try:
            self.date_order = evident_order(row.text("releasedate") for row in rows)
        except BadValue as doubt:
            self.date_order = doubt

    def read(self, row: Row, imdb: int | None) -> Facts:
        plot = row.text(*PLOT_COLUMNS)
        return Facts(
            year=self._cell(row, _year),
            other_titles=[row.text("originaltitle"), *row.text("othertitles").split("|")],
            runtime=self._cell(row, _runtime),
            plot="" if plot.casefold() in BLANKS else plot,
            imdb_id=imdb,
            tmdb_id=self._cell(row, lambda row: row.integer("tmdbid")),
            votes=self._cell(row, _votes),
            outside_rating=self._cell(row, _average),
            release_date=self._cell(row, self._release_date),
            minimum_age=minimum_age(row.text("agerating")),
            features={
                kind: _names(row.text(*columns), self.barred)
                for kind, columns in FEATURE_COLUMNS.items()
            },
        )

    def _cell(self, row: Row, read: Callable[[Row], T]) -> T | None:
        try:
            return read(row)
        except BadValue as error:
            self.problems.add(self.name, row.line, f"{error} That cell was left out.")
            return None

    def _release_date(self, row: Row) -> date | None:
        if (text := row.text("releasedate")).casefold() in BLANKS:
            return None
        try:
            day, other = (parse_moment(text, order).date() for order in ("dmy", "mdy"))
        except (ValueError, ArithmeticError):
            raise BadValue("“%(value)s” is not a date.", value=text[:40]) from None
        if day != other and isinstance(self.date_order, BadValue):
            raise self.date_order
        return other if self.date_order == "mdy" else day


def _runtime(row: Row) -> int | None:
    minutes = _MINUTES.fullmatch(row.text(*RUNTIME_COLUMNS))
    runtime = int(minutes[1]) if minutes else row.integer(*RUNTIME_COLUMNS)
    if runtime and runtime not in RUNTIMES:
        raise BadValue("%(value)s is not a runtime in minutes.", value=runtime)
    return runtime


def _year(row: Row) -> int | None:
    if (year := row.integer("year")) and year not in YEARS:
        raise BadValue("%(value)s is not the year of a film.", value=year)
    return year


def _average(row: Row) -> float | None:
    if (rating := row.number(*RATING_COLUMNS)) and not 0 < rating <= 10:
        raise BadValue("%(value)g is not an average rating out of 10.", value=rating)
    return rating


def _votes(row: Row) -> int | None:
    """Votes are whole, so "73,000" and "73.000" can only be in thousands."""
    if grouped := re.fullmatch(r"([1-9]\d{0,2})[.,]000", row.text(*VOTES_COLUMNS)):
        return int(grouped[1]) * 1000
    if (votes := row.integer(*VOTES_COLUMNS)) and votes not in IDS:
        raise BadValue("%(value)s is not a number of votes.", value=votes)
    return votes


def _names(text: str, barred: bool) -> list[str]:
    if text.casefold() in BLANKS:
        return []
    return text.split("|") if barred else _COMMA.split(text)
