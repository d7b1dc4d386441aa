"""Asking a member what the columns of their table mean, and applying the answer."""

import io
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NoReturn

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from movierec.core.files.errors import FileError
from movierec.core.files.tables import Table, column_name, find_table
from movierec.imports.formats import values
from movierec.imports.formats.columns import IGNORED, MEANINGS, known_columns
from movierec.imports.formats.entries import AmbiguousFile, QuestionKind, Unrecognised

ROWS_SHOWN = 3
MOST_COLUMNS = 40
LONGEST_CELL = 60


def ask_about_columns(content: bytes, name: str) -> NoReturn:
    """Raise the question, with the table's first rows. Raise Unrecognised if it is no table."""
    table = find_table(io.BytesIO(content), name, lambda header: sum(map(bool, header)) > 1)
    rows = list(islice(table, ROWS_SHOWN)) if table else []
    if not (table and rows and all(len(row.cells) > 1 for row in rows)):
        raise Unrecognised
    guesses = {heading: meaning for meaning, heading in known_columns(table.header).items()}
    columns = [
        {
            "name": values.read_title(table.headings[at])[:LONGEST_CELL],
            "meaning": guesses[heading] if guesses.get(heading) in MEANINGS else IGNORED,
            "cells": [values.read_title(row.text(heading))[:LONGEST_CELL] for row in rows],
        }
        for at, heading in enumerate(table.header[:MOST_COLUMNS])
        if heading
    ]
    message = _("We don’t know what all the columns of %(file)s hold.") % {"file": name}
    raise AmbiguousFile(QuestionKind.COLUMNS, message, {"columns": columns})


def table_as_told(content: bytes, name: str, told: Mapping[str, str]) -> Table:
    wanted = {column_name(heading) for heading, meaning in told.items() if meaning != IGNORED}
    if table := find_table(io.BytesIO(content), name, lambda h: any(h) and wanted.issubset(h)):
        return table
    message = gettext_noop("%(file)s needs a header row with the columns %(columns)s.")
    raise FileError(message, file=name, columns=", ".join(told))


def columns_as_told(header: Sequence[str], told: Mapping[str, str]) -> dict[str, str]:
    """Like `known_columns`. A column that the member said nothing of keeps its usual meaning."""
    given = {column_name(heading): meaning for heading, meaning in told.items()}
    usual = known_columns([heading for heading in header if heading not in given])
    return usual | {meaning: heading for heading, meaning in given.items() if meaning != IGNORED}
