"""Reading a table's rows into entries. `layouts` says what its columns are."""

import io
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from movierec.core.files.errors import BadValue
from movierec.core.files.formulas import unescape
from movierec.core.files.tables import BLANKS, Row, Table, column_name, find_table
from movierec.imports.formats import layouts, limits, lists, scales, title_types, values
from movierec.imports.formats.dates import day_of, evident_order, read_moment, seconds
from movierec.imports.formats.entries import (
    OWN_LIST,
    Activity,
    AmbiguousFile,
    Answers,
    ImportData,
    ImportEntry,
    ImportSource,
    ListDetails,
    Note,
    QuestionKind,
    Review,
    Unrecognised,
)
from movierec.movies.titles import fold, parse_title
from movierec.ratings.models import MarkKind

YES = {"yes", "y", "true", "1", "x"}

Cells = dict[str, str]  # a row's filled cells, by the keys of `layouts.COLUMNS`


def read_sheet(content: bytes, name: str, answers: Answers, left: limits.RowBudget) -> ImportData:
    about, table = _find_table(content, name)
    left.spend(lines=max(content.count(b"\n"), content.count(b"\r")))
    layout = layouts.LETTERBOXD_LIST if about else layouts.layout_of(table.header)
    columns = layout.columns_in(table.header)
    rows, filled = _read_rows(table, columns, left)
    sheet = _Sheet(name, set(table.header), layout, columns, rows, answers, about)
    sheet.drop_misnamed_columns()
    entries = [sheet.entry(line, cells) for line, cells in rows]
    used = sheet.used_columns | layout.ignored
    unused = [
        values.read_title(table.headings[at])[:100] or _("column %(number)d") % {"number": at + 1}
        for at in sorted(filled)
        if table.header[at] not in used
    ]
    scale = sheet.scale if sheet.column("rating") else None
    if about and about.text("tags"):
        unused.append(_("a list’s own tags"))
    own_lists = [sheet.own_list] if sheet.own_list else []
    return ImportData(sheet.source, entries, scale, unused_columns=unused, lists=own_lists)


def _find_table(content: bytes, name: str) -> tuple[Row | None, Table]:
    """Return the table of films, after the row that describes it if it is a Letterboxd list."""
    about = None
    table = find_table(
        io.BytesIO(content), name, lambda h: layouts.is_header(h) or lists.is_letterboxd_block(h)
    )
    if table and lists.is_letterboxd_block(list(table.header)):
        about, table = lists.below_letterboxd_block(table)
    table = table or find_table(io.BytesIO(content), name, layouts.is_header_of_bare_list)
    if table is None:
        raise Unrecognised
    return about, table


def _read_rows(
    table: Table, columns: dict[str, str], left: limits.RowBudget
) -> tuple[list[tuple[int, Cells]], set[int]]:
    """Return each row's line and cells, and the positions of the columns that hold anything."""
    rows: list[tuple[int, Cells]] = []
    filled: set[int] = set()
    for row in table:
        left.spend(rows=1)
        if row.cells in ([""], ["```"]):  # The latter is the end of a table copied from a chat
            continue
        try:
            row.check_width()
            cells = {column: text for column, name in columns.items() if (text := row.text(name))}
            filled.update(at for at, cell in enumerate(row.cells) if cell.strip())
        except BadValue:
            cells = {"unreadable": values.read_title(table.separator.join(row.cells[:20]))}
        rows.append((row.line, cells))
    return rows, filled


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


@dataclass
class _Sheet:
    name: str
    header: set[str]
    layout: layouts.Layout
    columns: dict[str, str]
    rows: list[tuple[int, Cells]]
    answers: Answers
    about: Row | None  # the row in which a Letterboxd list describes itself

    def column(self, *columns: str) -> list[str]:
        return [cells[column] for _, cells in self.rows for column in columns if column in cells]

    def drop_misnamed_columns(self) -> None:
        """In a member's own sheet, "Type" and "Status" count only if their values fit."""
        if self.layout.source != ImportSource.SHEET:
            return
        misnamed = set()
        if self.columns.get("type") == "type" and not title_types.is_type_column(
            self.column("type")
        ):
            misnamed.add("type")
        if not any(column_name(cell) in layouts.STATUSES for cell in self.column("status")):
            misnamed.add("status")
        for column in misnamed & self.columns.keys():
            del self.columns[column]
            for _line, cells in self.rows:
                cells.pop(column, None)

    @cached_property
    def source(self) -> ImportSource:
        # Netflix's two columns could be anyone's, so its name or its episodes must show it too.
        if self.columns == {"title": "title", "date": "date"} and (
            "viewinghistory" in column_name(self.name)
            or "netflix" in self.name.casefold()
            or Note.NOT_A_FILM in title_types.notes_by_title(self.column("title")).values()
        ):
            return ImportSource.NETFLIX
        return self.layout.source

    @cached_property
    def scale(self) -> int:
        ratings = [rating for rating in map(scales.read_rating, self.column("rating")) if rating]
        stated = scales.scale_in_heading(self.columns["rating"]) or self.layout.scale
        criticker = self.source == ImportSource.CRITICKER
        infer = scales.criticker_scale if criticker else scales.evident_scale
        if scale := stated or self.answers.scale or infer(ratings):
            return scale
        numbers = [rating.value for rating in ratings if not rating.scale]
        message = _(
            "The ratings in %(file)s run from %(low)s to %(high)s, which fits more than one scale."
        )
        span = {"low": f"{min(numbers):g}", "high": f"{max(numbers):g}"}
        raise AmbiguousFile(QuestionKind.SCALE, message % {"file": self.name, **span})

    @cached_property
    def date_order(self) -> str:
        return self.answers.date_order or evident_order(self.column("date", "watched"))

    @cached_property
    def type_notes(self) -> dict[str, Note]:
        return title_types.notes_by_type(self.column("type"))

    @cached_property
    def title_notes(self) -> dict[str, Note]:
        netflix = self.source == ImportSource.NETFLIX
        return title_types.notes_by_title(self.column("title") if netflix else [])

    @cached_property
    def is_list(self) -> bool:
        """Whether the sheet is a list of films, where a title alone means something."""
        mostly_rated = len(self.column("rating")) >= len(self.rows) / 2
        if self.source == ImportSource.IMDB and "position" in self.header:
            # In the 2017 layout, ratings and lists have the same columns.
            return not (mostly_rated and "yourated" in self.header)
        if self.source == ImportSource.TMDB:  # Its ratings and its watchlist do too.
            return not mostly_rated or values.meaning_in_name(self.name) == MarkKind.WATCHLIST
        telling = self.columns.keys() & {"rating", "watched", "review", "status"}
        return not telling and self.source != ImportSource.NETFLIX

    @cached_property
    def list_meaning(self) -> str:
        named = values.meaning_in_name(self.name)
        return self.answers.meaning or named or values.ask_meaning(self.name)

    @cached_property
    def own_list(self) -> ListDetails | None:
        """The member's own list that the sheet holds, unless they say that it is something else."""
        in_folder = values.in_lists_folder(PurePosixPath(self.name))
        evident = OWN_LIST if in_folder or self.layout is layouts.LETTERBOXD_LIST else None
        if not self.is_list or (self.answers.meaning or evident) != OWN_LIST:
            return None
        if not self.about or not (name := unescape(self.about.text("name"))):
            return lists.named_after_file(self.name)
        return lists.list_details(
            f"letterboxd {self.about.text('url') or name}".casefold(),
            name,
            self.review_text(self.about.text("description")),
            made=read_moment(self.about.text("date"), self.date_order),
        )

    @property
    def used_columns(self) -> set[str]:
        idle = {"note": not self.own_list, "tags": "watched" not in self.columns}
        return {name for column, name in self.columns.items() if not idle.get(column)}

    def entry(self, line: int, cells: Cells) -> ImportEntry:
        entry = ImportEntry(self.name, line)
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
        if self.source != ImportSource.MOVIEREC:
            _untangle_title(entry)
        # In a diary the link leads to the viewing; elsewhere, to the film.
        if "watched" not in self.columns:
            entry.own_id = cells.get("uri", "").casefold()

    def read_activity(self, entry: ImportEntry, cells: Cells) -> None:
        logged, watched = (
            values.moment_in(entry, cells.get(column, ""), self.date_order)
            for column in ("date", "watched")
        )
        if self.source == ImportSource.NETFLIX:
            watched = logged
        entry.from_diary = self.source == ImportSource.LETTERBOXD and "watched" in self.columns
        if (rating := cells.get("rating", "")).casefold() not in BLANKS:
            # A diary can be filled in years later, with the opinion of the time.
            when = (watched or logged) if entry.from_diary else (logged or watched)
            criticker = self.source == ImportSource.CRITICKER  # It lists only rated films.
            values.set_score(entry, rating, self.scale, when, zero_counts=criticker)
        if "review" in cells and (body := self.review_text(cells["review"])):
            entry.activity.reviews.append(Review(body, seconds(logged or watched)))

        status = layouts.STATUSES.get(column_name(cells["status"])) if "status" in cells else None
        if self.own_list:
            position = values.read_id(cells.get("position", "")) or entry.line
            note = self.review_text(cells["note"]) if "note" in cells else ""
            lists.add_to_list(entry, self.own_list, position, note, logged)
            return
        if self.is_list or status in (MarkKind.WATCHLIST, layouts.UNFINISHED):
            # Here a date tells when the film was listed or begun, so it is no viewing.
            entry.watched = False
            entry.activity.marks.clear()
            if status != layouts.UNFINISHED:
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
        if self.source == ImportSource.MOVIEREC and watched:
            entry.viewing_may_be_rating_day = "rewatch" not in self.columns
            # Our own CSV must not add a mark that the member didn't have when it was written.
            entry.watched = False
            entry.activity.marks.clear()
        elif watched or seen or self.layout.lists_seen_films:
            values.put_on_list(entry, MarkKind.SEEN.value, watched or logged)

    def review_text(self, text: str) -> str:
        return values.html_to_text(text) if self.layout.html_reviews else unescape(text)
