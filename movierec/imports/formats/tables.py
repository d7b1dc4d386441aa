"""Finding the table in a file, and the format that it has."""

import io
from collections.abc import Sequence
from itertools import islice

from django.utils.translation import gettext as _

from movierec.core.files.errors import BadValue
from movierec.core.files.tables import Row, Table, find_table
from movierec.imports.formats import limits, lists, values
from movierec.imports.formats.columns import known_columns
from movierec.imports.formats.entries import Answers, ImportData, Unrecognised
from movierec.imports.formats.registry import FORMATS, LetterboxdList, MembersSheet
from movierec.imports.formats.scales import read_rating
from movierec.imports.formats.sheets import Cells, Sheet
from movierec.imports.formats.unknown_columns import (
    ask_about_columns,
    columns_as_told,
    table_as_told,
)

ROWS_CHECKED = 50


def read_table(content: bytes, name: str, answers: Answers, left: limits.RowBudget) -> ImportData:
    told = answers.columns
    about, table = (
        (None, table_as_told(content, name, told)) if told else _find_table(content, name)
    )
    left.spend(lines=max(content.count(b"\n"), content.count(b"\r")))
    layouts = _layouts_of(LetterboxdList.signature.split() if about else table.header)
    columns = next(iter(layouts)).columns_in(table.header)
    if told:
        layouts, columns = {MembersSheet: "sheet"}, columns_as_told(table.header, told)
    rows, filled = _read_rows(table, columns, left)
    sheets = (layout(name, set(table.header), columns, rows, answers, about) for layout in layouts)
    sheet = next(each for each in sheets if each.is_recognised())
    unknown = [table.header[at] for at in filled if table.header[at] not in sheet.used_columns]
    if sheet.is_list and not (told or answers.meaning or values.meaning_in_name(name)):
        _ask_if_rated(content, name, unknown)
    entries = [sheet.entry(line, cells) for line, cells in rows]
    used = sheet.used_columns
    unused = [
        values.read_title(table.headings[at])[:100] or _("column %(number)d") % {"number": at + 1}
        for at in sorted(filled)
        if table.header[at] not in used
    ]
    if about and about.text("tags"):
        unused.append(_("a list’s own tags"))
    return ImportData(
        entries,
        source=layouts[type(sheet)],
        scale=sheet.scale if sheet.column("rating") else None,
        unused_columns=unused,
        lists=[sheet.own_list] if sheet.own_list else [],
    )


def _ask_if_rated(content: bytes, name: str, unknown: list[str]) -> None:
    """What looks like a bare list may have its ratings under a heading that we don't know."""
    rows = list(islice(_find_table(content, name)[1], ROWS_CHECKED)) if unknown else []
    for heading in unknown:
        cells = [read_rating(text) for row in rows if (text := row.text(heading))]
        numbered = [cell and cell.value for cell in cells] == list(range(1, len(cells) + 1))
        if all(cell and cell.value <= 10 for cell in cells) and not numbered:
            ask_about_columns(content, name)


def _layouts_of(header: Sequence[str]) -> dict[type[Sheet], str]:
    """Those that fit the header, each with its format's name."""
    return {
        layout: name
        for name, each in FORMATS.items()
        for layout in each.layouts
        if set(layout.signature.split()) <= set(header)
    }


def _find_table(content: bytes, name: str) -> tuple[Row | None, Table]:
    """Return the table of films, after the row that describes it if it is a Letterboxd list."""
    about = None
    table = find_table(io.BytesIO(content), name, lambda h: _is_header(h) or _is_list_block(h))
    if table and _is_list_block(list(table.header)):
        about, table = lists.below_letterboxd_block(table)
    table = table or find_table(io.BytesIO(content), name, _is_header_of_bare_list)
    if table is None:
        raise Unrecognised
    return about, table


def _is_header(header: list[str]) -> bool:
    columns = next(iter(_layouts_of(header))).columns_in(header).keys()
    others = columns & {"year", "rating", "watched", "status", "imdb", "tmdb"}
    if "title" in columns:
        return bool(others)
    return bool(others & {"imdb", "tmdb"}) and len(others) > 1


def _is_header_of_bare_list(header: list[str]) -> bool:
    """Whether it has a column of titles or ids, either alone or with a date."""
    columns = known_columns(header).keys()
    return bool(columns & {"title", "imdb"}) and ("date" in columns or sum(map(bool, header)) == 1)


def _is_list_block(header: list[str]) -> bool:
    return set(header) >= lists.LETTERBOXD_BLOCK and not _is_header(header)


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
