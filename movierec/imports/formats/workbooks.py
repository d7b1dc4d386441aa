"""An .xlsx workbook. Each of its sheets becomes CSV, and is then read like any other table."""

import csv
import io
import warnings
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_noop

from movierec.core.files.errors import FileError
from movierec.imports.formats import limits

MOST_COLUMNS = 100


def sheets_as_csv(content: bytes, name: str) -> list[tuple[str, bytes]]:
    """Return the title and the content of each visible sheet."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of styles that it can't read.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return list(_convert(shown, name))
    except FileError:
        raise
    except Exception:  # openpyxl has no error class of its own for a damaged file.
        message = gettext_noop("%(file)s can’t be read as a workbook. Save it as CSV.")
        raise FileError(message, file=name) from None


def _convert(sheets: list[Any], name: str) -> Iterator[tuple[str, bytes]]:
    left, size = limits.RowBudget(), 0
    for sheet in sheets:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        sheet.reset_dimensions()  # Some programs state a sheet's size wrongly.
        for row in sheet.iter_rows():
            left.spend(lines=1)
            size += writer.writerow([_as_shown(cell) for cell in row[:MOST_COLUMNS]])
            limits.check_size(name, size)
        yield sheet.title, text.getvalue().encode()


def _as_shown(cell: Any) -> object:
    if isinstance(cell.value, int | float) and "%" in (cell.number_format or ""):
        return f"{cell.value * 100:g}%"
    return cell.value
