"""A member's own named lists, as every format gives them."""

import hashlib
import re
from dataclasses import replace
from datetime import date
from itertools import islice
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from movierec.core.files.tables import Row, Table, column_name
from movierec.imports.formats import values
from movierec.imports.formats.dates import seconds
from movierec.imports.formats.entries import ImportEntry, ListDetails, Listing, Note
from movierec.lists.models import LONGEST_DESCRIPTION, LONGEST_NAME, LONGEST_NOTE

LONGEST_KEY = 300
LONGEST_IMPORTED_NOTE = 10 * LONGEST_NOTE  # A merge of films joins their notes.
LETTERBOXD_BLOCK = {"date", "name", "tags", "url"}


def list_details(
    key: str, name: str, description: str = "", *, ordered: bool = True, made: date | None = None
) -> ListDetails:
    name = values.read_title(name)[:LONGEST_NAME].rstrip() or _("Untitled list")
    description = description[:LONGEST_DESCRIPTION]
    return ListDetails(key[:LONGEST_KEY], name, description, ordered, seconds(made))


def named_after_file(file: str, contents: object) -> ListDetails:
    """Many files are called Book1, so only one with the same contents is the same list."""
    stem, digest = PurePosixPath(file).stem, hashlib.sha256(repr(contents).encode()).hexdigest()
    return list_details(f"file {digest[:16]} {stem.casefold()}", name_from_slug(stem))


def name_from_slug(slug: str) -> str:
    words = re.sub(r"[-_]+", " ", slug).strip()
    return words[:1].upper() + words[1:]


def add_to_list(
    entry: ImportEntry, named: ListDetails, position: int, note: str = "", added: date | None = None
) -> None:
    if len(note) > LONGEST_IMPORTED_NOTE:
        entry.add_note(Note.NOTE_CUT, named.name)
    listing = Listing(position, note[:LONGEST_IMPORTED_NOTE], seconds(added) or named.time)
    entry.activity.lists[named.key] = listing


def below_letterboxd_block(block: Table) -> tuple[Row | None, Table | None]:
    """Read the block. Return its one row, and the table of films below it if there is one."""
    about = None
    for row in islice(block, 100):  # A broken description makes a row of each of its lines.
        header = [column_name(cell) for cell in row.cells]
        if {"name", "year"} <= set(header):
            return about, replace(block, header=header, headings=row.cells, lines_read=row.line)
        about = about or row
    return None, None
