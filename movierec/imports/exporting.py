"""Taking a history out: a CSV for Letterboxd, and an archive of everything."""

import io
import json
import zipfile
from collections.abc import Iterator

from django.http import HttpResponse
from django.utils import timezone

from movierec.core.files.formulas import write_rows
from movierec.imports.archiving import Record, document_of, films_of
from movierec.imports.formats.archive import FILE
from movierec.ratings.models import MarkKind
from movierec.users.models import User

HEADER = ["imdbID", "tmdbID", "Title", "Year", "Rating", "WatchedDate", "Rewatch", "Tags"]
LETTERBOXD_BYTES = 1_000_000  # the most that Letterboxd takes in one file


def letterboxd_csv(user: User) -> str:
    """A row for each diary entry, and one for each other film that is rated or seen."""
    return "".join(_csv_lines(films_of(user)))


def archive(user: User) -> bytes:
    """A zip of everything as JSON, and of the Letterboxd CSV in parts that it accepts."""
    document = document_of(user)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
        text = json.dumps(document, ensure_ascii=False, default=lambda when: when.isoformat())
        zipped.writestr(FILE, text)
        for number, part in enumerate(_parts(_csv_lines(document["films"])), 1):
            zipped.writestr(f"letterboxd-{number}.csv", part)
    return packed.getvalue()


def download(user: User, suffix: str) -> HttpResponse:
    """The `csv` or the `zip`, as a file to save."""
    if suffix == "csv":
        response = HttpResponse(letterboxd_csv(user), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(archive(user), "application/zip")
    name = f"movierec-{timezone.localdate()}.{suffix}"
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    response["Cache-Control"] = "private, no-store"
    return response


def _csv_lines(films: list[Record]) -> list[str]:
    lines = _Lines()
    write_rows(lines, [HEADER])
    for film in films:
        diary = [
            [each["date"], str(each["rewatch"]).lower(), ", ".join(each["tags"])]
            for each in film.get("diary", [])
        ]
        if not diary and ("rating" in film or MarkKind.SEEN in film.get("marks", {})):
            diary = [[None, None, None]]
        stars = f"{film['rating']:g}" if "rating" in film else None
        named = [film[name] for name in ["imdb_id", "tmdb_id", "title", "year"]]
        write_rows(lines, [[*named, stars, *viewing] for viewing in diary])
    return lines


class _Lines(list[str]):
    write = list.append


def _parts(lines: list[str]) -> Iterator[bytes]:
    header, *rows = (line.encode() for line in lines)
    part = bytearray(header)
    for row in rows:
        if len(part) + len(row) > LETTERBOXD_BYTES:
            yield bytes(part)
            part = bytearray(header)
        part += row
    yield bytes(part)
