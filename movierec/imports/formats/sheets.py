"""Reading a table's rows into entries. `registry` has a subclass for each service's habits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath
from typing import ClassVar

from django.utils.translation import gettext as _

from movierec.core.files.formulas import unescape
from movierec.core.files.tables import BLANKS, Row, column_name
from movierec.imports.formats import lists, scales, title_types, values
from movierec.imports.formats.columns import STATUSES, UNFINISHED, known_columns
from movierec.imports.formats.dates import day_of, read_moment, seconds
from movierec.imports.formats.entries import (
    OWN_LIST,
    Activity,
    AmbiguousFile,
    Answers,
    ImportEntry,
    ListDetails,
    Note,
    QuestionKind,
    Review,
)
from movierec.movies.titles import fold, parse_title
from movierec.ratings.models import MarkKind

# A line inside a cell that has a year between two separators.
LIKE_A_ROW = re.compile(r"\n([^\n]{1,200}?([,;\t])(?:19|20)\d\d)(?=\2)")
YES = {"yes", "y", "true", "1", "x"}

Cells = dict[str, str]  # a row's filled cells, by the keys of `columns.COLUMNS`


@dataclass
class Sheet:
    # Columns are named as `column_name` gives them. A table that has all of these has this layout.
    signature: ClassVar[str] = ""
    # The columns that `COLUMNS` doesn't know, or would take for something else.
    special: ClassVar[dict[str, str]] = {}
    # These hold nothing of the member's own, so the report doesn't list them as unused.
    ignored: ClassVar[str] = ""
    fixed_scale: ClassVar[int | None] = None
    zero_is_a_rating: ClassVar[bool] = False
    exact_titles: ClassVar[bool] = False
    titles_alone: ClassVar[bool] = False
    html_reviews: ClassVar[bool] = False
    lists_seen_films: ClassVar[bool] = False  # A row with no rating and no date is a seen film.

    name: str
    header: set[str]
    columns: dict[str, str]
    rows: list[tuple[int, Cells]]
    answers: Answers
    about: Row | None  # the row in which a Letterboxd list describes itself

    def __post_init__(self) -> None:
        """For a layout that must look at the rows before they are read."""

    @classmethod
    def columns_in(cls, header: Sequence[str]) -> dict[str, str]:
        special = {column: name for column, name in cls.special.items() if name in header}
        return known_columns(header) | special

    def is_recognised(self) -> bool:
        """For a layout whose signature alone is too common to tell."""
        return True

    def column(self, *columns: str) -> list[str]:
        return [cells[column] for _, cells in self.rows for column in columns if column in cells]

    def evident_scale(self, ratings: list[scales.RawRating]) -> int | None:
        return scales.evident_scale(ratings)

    @cached_property
    def scale(self) -> int:
        ratings = [rating for rating in map(scales.read_rating, self.column("rating")) if rating]
        stated = scales.scale_in_heading(self.columns["rating"]) or self.fixed_scale
        if scale := stated or self.answers.scale or self.evident_scale(ratings):
            return scale
        numbers = [rating.value for rating in ratings if not rating.scale]
        message = _(
            "The ratings in %(file)s run from %(low)s to %(high)s, which fits more than one scale."
        )
        span = {"low": f"{min(numbers):g}", "high": f"{max(numbers):g}"}
        raise AmbiguousFile(QuestionKind.SCALE, message % {"file": self.name, **span})

    @cached_property
    def date_order(self) -> str:
        return self.answers.order_of(self.column("date", "watched"))

    @cached_property
    def type_notes(self) -> dict[str, Note]:
        return title_types.notes_by_type(self.column("type"))

    @cached_property
    def title_notes(self) -> dict[str, Note]:
        """For a layout that tells a series from a film only by its title."""
        return {}

    @property
    def mostly_rated(self) -> bool:
        return len(self.column("rating")) >= len(self.rows) / 2

    @property
    def is_diary(self) -> bool:
        """Whether each rating belongs to one viewing."""
        return False

    @property
    def is_named_list(self) -> bool:
        return values.in_lists_folder(PurePosixPath(self.name))

    @cached_property
    def is_list(self) -> bool:
        """Whether the sheet is a list of films, where a title alone means something."""
        return not self.columns.keys() & {"rating", "watched", "review", "status"}

    @cached_property
    def list_meaning(self) -> str:
        named = values.meaning_in_name(self.name)
        return self.answers.meaning or named or values.ask_meaning(self.name)

    @cached_property
    def own_list(self) -> ListDetails | None:
        """The member's own list that the sheet holds, unless they say that it is something else."""
        evident = OWN_LIST if self.is_named_list else None
        if not self.is_list or (self.answers.meaning or evident) != OWN_LIST:
            return None
        if not self.about or not (name := unescape(self.about.text("name"))):
            return lists.named_after_file(self.name, self.column("title", "year", "imdb"))
        return lists.list_details(
            f"letterboxd {self.about.text('url') or name}".casefold(),
            name,
            self.review_text(self.about.text("description")),
            made=read_moment(self.about.text("date"), self.date_order),
        )

    @property
    def used_columns(self) -> set[str]:
        idle = {"note": not self.own_list, "tags": "watched" not in self.columns}
        used = {name for column, name in self.columns.items() if not idle.get(column)}
        return used | set(self.ignored.split())

    def entry(self, line: int, cells: Cells) -> ImportEntry:
        entry = ImportEntry(self.name, line, title_alone=self.titles_alone)
        if "unreadable" in cells:
            entry.add_note(Note.BAD_ROW, cells["unreadable"])
            return entry
        self.read_film(entry, cells)
        self.read_activity(entry, cells)
        kind = "tv" if "/tv/" in cells.get("link", "") else cells.get("type", "")
        note = Note.NOT_A_FILM if kind == "tv" else self.type_notes.get(kind)
        if note == Note.NOT_A_FILM:  # That is the reason to skip it, whatever else it lacks.
            if entry.unusable:
                entry.activity = Activity()
            entry.note, entry.detail = note, kind[:300]
        elif note := note or self.title_notes.get(cells.get("title", "")):
            entry.add_note(note, kind)
        return entry

    def read_film(self, entry: ImportEntry, cells: Cells) -> None:
        entry.title = values.read_title(unescape(cells.get("title", "")))
        entry.original_title = values.read_title(cells.get("original", ""))
        entry.title = entry.title or entry.original_title
        imdb = cells.get("imdb", "")
        entry.imdb_id = values.read_id(imdb) or values.read_const(f"{imdb} {cells.get('link', '')}")
        # Yamtrack has one column of ids, and another that says whose ids they are.
        if cells.get("id_source", "tmdb").casefold() == "tmdb":
            entry.tmdb_id = values.read_id(cells.get("tmdb", ""))
        values.set_year(entry, cells.get("year", ""))
        if not self.exact_titles:
            _untangle_title(entry)
        # In a diary the link leads to the viewing; elsewhere, to the film.
        if "watched" not in self.columns:
            entry.own_id = cells.get("uri", "").casefold()

    def dates(self, entry: ImportEntry, cells: Cells) -> tuple[date | None, date | None]:
        """When the row was written, and when the film was watched."""
        logged, watched = (
            values.moment_in(entry, cells.get(column, ""), self.date_order)
            for column in ("date", "watched")
        )
        return logged, watched

    def read_activity(self, entry: ImportEntry, cells: Cells) -> None:
        logged, watched = self.dates(entry, cells)
        entry.from_diary = self.is_diary
        if (rating := cells.get("rating", "")).casefold() not in BLANKS:
            # A diary can be filled in years later, with the opinion of the time.
            when = (watched or logged) if entry.from_diary else (logged or watched)
            values.set_score(entry, rating, self.scale, when, zero_counts=self.zero_is_a_rating)
        if "review" in cells and (body := self.review_text(cells["review"])):
            entry.activity.reviews.append(Review(body, seconds(logged or watched)))
            if swallowed := LIKE_A_ROW.findall(cells["review"]):
                entry.add_note(Note.SWALLOWED, " / ".join(row for row, _separator in swallowed))

        status = STATUSES.get(column_name(cells["status"])) if "status" in cells else None
        if self.own_list:
            position = values.read_id(cells.get("position", "")) or entry.line
            note = self.review_text(cells["note"]) if "note" in cells else ""
            lists.add_to_list(entry, self.own_list, position, note, logged)
            return
        if self.is_list or status in (MarkKind.WATCHLIST, UNFINISHED):
            # Here a date tells when the film was listed or begun, so it is no viewing.
            entry.watched = False
            entry.activity.marks.clear()
            if status != UNFINISHED:
                values.put_on_list(entry, status or self.list_meaning, logged or watched)
            elif not entry.activity:
                entry.add_note(Note.UNFINISHED, cells["status"])
            return
        self.read_viewing(entry, cells, watched, logged, seen=status == MarkKind.SEEN)
        if not entry.activity:
            entry.add_note(Note.NO_RATING)

    def read_viewing(
        self,
        entry: ImportEntry,
        cells: Cells,
        watched: date | None,
        logged: date | None,
        seen: bool,
    ) -> None:
        if watched:
            rewatch = fold(cells.get("rewatch", "")).rstrip(".") in YES
            entry.activity.add_viewing(day_of(watched), rewatch)
            values.set_tags(entry, day_of(watched), [unescape(cells.get("tags", ""))])
        elif "tags" in cells and "watched" in self.columns:
            entry.add_note(Note.TAGS_UNDATED, cells["tags"])
        if watched or seen or self.lists_seen_films:
            values.put_on_list(entry, MarkKind.SEEN.value, watched or logged)

    def review_text(self, text: str) -> str:
        return values.html_to_text(text) if self.html_reviews else unescape(text)


def _untangle_title(entry: ImportEntry) -> None:
    """Take apart `Prestige, The (2006)` and `Seven (a.k.a. Se7en)`, but keep other brackets."""
    title, year, others = parse_title(entry.title)
    if year:
        if entry.year not in (None, year):
            return
        entry.title, entry.year = entry.title.rpartition(f"({year}")[0].rstrip(), year
    if not entry.title.startswith(title) or "(a.k.a" in entry.title.lower():
        entry.title = title
        entry.original_title = entry.original_title or next(iter(others), "")
