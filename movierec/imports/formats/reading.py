"""Reading an upload into entries. Its content decides the format."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from django.utils.translation import gettext_noop

from movierec.core.files import archives
from movierec.core.files.errors import FileError
from movierec.imports.formats import documents, letterboxd_feed, limits
from movierec.imports.formats.archive import FILE
from movierec.imports.formats.entries import (
    AmbiguousFile,
    Answers,
    ImportData,
    ImportEntry,
    Note,
    QuestionKind,
    Unrecognised,
)
from movierec.imports.formats.id_lists import read_id_list
from movierec.imports.formats.registry import FORMATS
from movierec.imports.formats.tables import read_table
from movierec.imports.formats.unknown_columns import ask_about_columns
from movierec.imports.formats.values import in_lists_folder, is_likes, meaning_in_name, read_title
from movierec.imports.formats.workbooks import sheets_as_csv

TEXT_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ""}
# Letterboxd's files in these folders look just like those of the history itself.
DISCARDED = {"deleted", "orphaned"}
XLSX_PART = "xl/workbook.xml"
OTHER_WORKBOOK_PARTS = {"content.xml", "Index/Document.iwa"}
OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"

# A file of a zip, or a sheet of a workbook: its name, and its content unless it is to be skipped.
Part = tuple[str, bytes | None]


def read_upload(content: bytes, name: str, answers: Answers) -> ImportData:
    """Raise FileError if the file can't be used, and AmbiguousFile if the member must be asked."""
    try:
        if archives.is_zip(io.BytesIO(content)):
            data = _read_zip(content, name, answers)
        else:
            data = _read_lone_file(content, name, answers)
    except Unrecognised:
        message = gettext_noop(
            "%(file)s is not an export that we know. A sheet of your own needs a row of column"
            " names, such as Title, Year and Rating."
        )
        raise FileError(message, file=name) from None
    if not (data.entries or data.muted or data.lists):
        raise FileError(gettext_noop("%(file)s has no films in it."), file=name)
    return data


def _read_lone_file(content: bytes, name: str, answers: Answers) -> ImportData:
    try:
        return _read_file(content, name, answers, limits.RowBudget())
    except Unrecognised:
        if documents.is_json(content):
            raise
        ask_about_columns(content, name)


def _read_file(content: bytes, name: str, answers: Answers, left: limits.RowBudget) -> ImportData:
    if content.startswith(OLD_WORKBOOK):
        raise _unsupported_workbook(name)
    if content[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        with suppress(Unrecognised):
            entries = [item.entry for item in letterboxd_feed.read_feed(content, name)]
            left.spend(rows=len(entries))
            return ImportData(entries, "feed", letterboxd_feed.SCALE)
        message = gettext_noop("%(file)s is XML or a web page. Export it as CSV, and upload that.")
        raise FileError(message, file=name)
    if not documents.is_json(content):
        for read in (read_table, read_id_list):
            with suppress(Unrecognised):
                return read(content, name, answers, left)
        if not name.lower().endswith(".json"):  # If it is, say where it fails as JSON.
            raise Unrecognised
    document = documents.load(content, name)
    for source, each in FORMATS.items():
        if each.read_json:
            with suppress(Unrecognised):
                return replace(each.read_json(document, name, answers, left), source=source)
    raise Unrecognised


def _read_zip(content: bytes, name: str, answers: Answers) -> ImportData:
    with archives.open_zip(io.BytesIO(content), name, limits.LARGEST_UNPACKED) as files:
        paths = {str(file.path) for file in files}
        if paths & OTHER_WORKBOOK_PARTS:
            raise _unsupported_workbook(name)
        if len(files) > limits.MOST_FILES:
            message = gettext_noop("%(file)s holds more than %(count)s files.")
            raise FileError(message, file=name, count=f"{limits.MOST_FILES:,}")
        if XLSX_PART in paths:
            return _read_workbook(content, name, answers)
        # Our archive's CSV files repeat a part of its JSON.
        files = [file for file in files if file.path.name == FILE] or files
        return _read_parts(_unpack(files), answers, several=len(files) > 1)


def _unpack(files: list[archives.ArchiveFile]) -> Iterator[Part]:
    # The report names a film's first row, which should be from the history if it has one there.
    for file in sorted(files, key=lambda f: (is_likes(f.path) or in_lists_folder(f.path), f.path)):
        path = read_title(str(file.path))[-200:]
        if _is_history(file.path):
            limits.check_size(path, file.size)
            with file.open() as stream:
                yield path, stream.read(file.size)
        else:
            yield path, None


def _read_workbook(content: bytes, name: str, answers: Answers) -> ImportData:
    sheets = [(title, text) for title, text in sheets_as_csv(content, name) if text.strip(b",\n")]
    if len(sheets) == 1 and not meaning_in_name(sheets[0][0]):
        return _read_lone_file(sheets[0][1], name, answers)
    parts = [(read_title(title)[:200], text) for title, text in sheets]
    return _read_parts(parts, answers, several=len(parts) > 1)


def _read_parts(parts: Iterable[Part], answers: Answers, *, several: bool) -> ImportData:
    """Read the parts as one import. One that can't be read doesn't stop the others."""
    found: list[ImportData] = []
    unused: list[str] = []
    damaged: list[ImportEntry] = []
    errors: list[Exception] = []
    unnamed_lists: list[Part] = []
    left = limits.RowBudget()
    # One answer can't tell what each of several lists means, so their names decide.
    by_name = replace(answers, meaning=None)
    scales = [*filter(None, [answers.scale]), *answers.more_scales]

    def read(path: str, content: bytes) -> ImportData:
        """Each of several sheets has its own scale, so an answer goes to the next one in doubt."""
        if not several:
            return _read_file(content, path, answers, left)
        try:
            return _read_file(content, path, replace(by_name, scale=None), left)
        except AmbiguousFile as question:
            if question.asked != QuestionKind.SCALE or not scales:
                raise
            return _read_file(content, path, replace(by_name, scale=scales.pop(0)), left)

    for path, content in parts:
        if content is None:
            unused.append(path)
            continue
        try:
            found.append(read(path, content))
        except (Unrecognised, FileError, AmbiguousFile) as error:
            if _stops_the_rest(error):
                raise
            if isinstance(error, AmbiguousFile):
                unnamed_lists.append((path, content))
            if isinstance(error, FileError) and content:
                detail = limits.explain(error)[:300]
                damaged.append(ImportEntry(path, 1, note=Note.BAD_FILE, detail=detail))
            else:
                unused.append(path)
            errors.append(error.with_traceback(None))
    if not found and unnamed_lists and answers.meaning:
        # The member was asked about the first of these, since there was nothing else to import.
        found.append(_read_parts(unnamed_lists[:1], answers, several=False))
        unused.remove(unnamed_lists[0][0])
    if not found:
        raise next((e for e in errors if not isinstance(e, Unrecognised)), Unrecognised())
    details = {named.key: named for data in found for named in data.list_details}
    lists = {named.key: details.get(named.key, named) for data in found for named in data.lists}
    return ImportData(
        [entry for data in found for entry in data.entries] + damaged,
        Counter(data.source for data in found).most_common(1)[0][0],
        next((data.scale for data in found if data.scale), None),
        [feature for data in found for feature in data.muted],
        unused,
        list(dict.fromkeys(column for data in found for column in data.unused_columns)),
        list(lists.values()),
        not_restored=found[0].not_restored,
    )


def _is_history(path: PurePosixPath) -> bool:
    folders, suffix = [part.lower() for part in path.parent.parts], path.suffix.lower()
    if suffix == ".csv" and folders[-1:] == ["likes"]:  # The others are of reviews and lists.
        return is_likes(path) and not DISCARDED.intersection(folders)
    return suffix in TEXT_SUFFIXES and not DISCARDED.intersection(folders)


def _stops_the_rest(error: Exception) -> bool:
    """A list of unknown meaning is left out without a question, since a zip may hold dozens."""
    if isinstance(error, AmbiguousFile):
        return error.asked not in (QuestionKind.MEANING, QuestionKind.COLUMNS)
    return isinstance(error, limits.PastLimit)


def _unsupported_workbook(name: str) -> FileError:
    message = gettext_noop("%(file)s is a workbook. Save it as CSV or .xlsx, and upload that.")
    return FileError(message, file=name)
