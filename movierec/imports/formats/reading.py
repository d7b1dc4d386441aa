"""From an upload to entries. The content decides the format."""

import io
from collections import Counter
from pathlib import PurePosixPath

from django.utils.translation import gettext_noop

from movierec.core.files import archives
from movierec.core.files.errors import FileError
from movierec.imports.formats import documents, limits
from movierec.imports.formats.archive import FILE, count_rows, is_archive, read_archive
from movierec.imports.formats.dates import evident_order
from movierec.imports.formats.entries import (
    Answers,
    Asked,
    Entry,
    Note,
    Question,
    Reading,
    Unrecognised,
)
from movierec.imports.formats.sheets import read_sheet
from movierec.imports.formats.trakt import read_trakt
from movierec.imports.formats.values import read_title

TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ""}
# Letterboxd's files in these folders look just like those of the history itself.
DISCARDED = {"deleted", "orphaned"}
OTHER_LISTS = {"likes", "lists"}
WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml", "Index/Document.iwa"}
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def read_upload(content: bytes, name: str, answers: Answers) -> Reading:
    """Raises FileError for a file that can't be used, and Question for one that is in doubt."""
    try:
        if archives.is_zip(io.BytesIO(content)):
            reading = _read_zip(content, name, answers)
        else:
            reading = _read_file(content, name, answers, limits.Allowance())
    except Unrecognised:
        message = gettext_noop(
            "%(file)s is not an export that we know. A sheet of your own needs a row of column"
            " names, such as Title, Year and Rating."
        )
        raise FileError(message, file=name) from None
    if not reading.entries and not reading.muted:
        raise FileError(gettext_noop("%(file)s has no films in it."), file=name)
    return reading


def _read_file(content: bytes, name: str, answers: Answers, left: limits.Allowance) -> Reading:
    if content.startswith(OLD_WORKBOOK):
        raise _workbook(name)
    if not documents.is_json(content):
        try:
            return read_sheet(content, name, answers, left)
        except Unrecognised:
            if not name.lower().endswith(".json"):  # If it is, say where it fails as JSON.
                raise
    document = documents.load(content, name)
    if not isinstance(document, dict | list):
        raise Unrecognised
    own = is_archive(document)
    left.spend(rows=count_rows(document) if own else len(document))
    order = answers.date_order or evident_order(documents.dates_in(document))
    if own:
        return read_archive(document, name, order)
    return read_trakt(document, name, order, answers.meaning)


def _read_zip(content: bytes, name: str, answers: Answers) -> Reading:
    readings: list[Reading] = []
    unused: list[str] = []
    damaged: list[Entry] = []
    troubles: list[Exception] = []
    left = limits.Allowance()
    with archives.open_zip(io.BytesIO(content), name, limits.LARGEST_UNPACKED) as files:
        if any(str(file.path) in WORKBOOK_PARTS for file in files):
            raise _workbook(name)
        if len(files) > limits.MOST_FILES:
            message = gettext_noop("%(file)s holds more than %(count)s files.")
            raise FileError(message, file=name, count=f"{limits.MOST_FILES:,}")
        # Our archive's CSV files repeat a part of its JSON.
        files = [file for file in files if file.path.name == FILE] or files
        for file in sorted(files, key=lambda file: file.path):
            path = read_title(str(file.path))[-200:]
            if not _is_history(file.path):
                unused.append(path)
                continue
            limits.check_size(path, file.size)
            with file.open() as stream:
                inner = stream.read(file.size)
            try:
                readings.append(_read_file(inner, path, answers, left))
            except (Unrecognised, FileError, Question) as trouble:
                if _stops_the_rest(trouble):
                    raise
                if isinstance(trouble, FileError) and file.size:
                    detail = limits.explain(trouble)[:300]
                    damaged.append(Entry(path, 1, note=Note.BAD_FILE, detail=detail))
                else:
                    unused.append(path)
                troubles.append(trouble.with_traceback(None))
    if not readings:
        raise next((t for t in troubles if not isinstance(t, Unrecognised)), Unrecognised())
    return Reading(
        Counter(reading.source for reading in readings).most_common(1)[0][0],
        [entry for reading in readings for entry in reading.entries] + damaged,
        next((reading.scale for reading in readings if reading.scale), None),
        [feature for reading in readings for feature in reading.muted],
        unused,
    )


def _is_history(path: PurePosixPath) -> bool:
    folders, suffix = [part.lower() for part in path.parent.parts], path.suffix.lower()
    if suffix == ".csv" and OTHER_LISTS.intersection(folders[-1:]):
        return False
    return suffix in TEXT_SUFFIXES and not DISCARDED.intersection(folders)


def _stops_the_rest(trouble: Exception) -> bool:
    """Beside the history, a zip holds custom lists and much else that we have no use for."""
    if isinstance(trouble, Question):
        return trouble.asked != Asked.MEANING
    return isinstance(trouble, limits.PastLimit)


def _workbook(name: str) -> FileError:
    message = gettext_noop("%(file)s is a workbook. Save it as CSV, and upload that.")
    return FileError(message, file=name)
