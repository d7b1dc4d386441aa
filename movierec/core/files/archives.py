"""The files in a zip or a folder. A zip is read in place, never unpacked to disk."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from movierec.core.files.errors import FileError, gettext_noop

MOST_ENTRIES = 10_000


@dataclass(frozen=True)
class ArchiveFile:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]


def is_zip(stream: IO[bytes]) -> bool:
    """Look only at the first bytes, so that a zip that was cut short still counts as one."""
    start = stream.read(4)
    stream.seek(0)
    return start in (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def open_zip(stream: IO[bytes], name: str, most_bytes: int) -> Iterator[list[ArchiveFile]]:
    """Yield the zip's files, except hidden ones. Damage found while reading raises FileError.

    zipfile never gives more of a file than its stated size, so checking those is enough.
    """
    try:
        with zipfile.ZipFile(stream) as archive:
            infos = [info for info in archive.infolist() if not info.is_dir()]
            if len(infos) > MOST_ENTRIES:
                message = gettext_noop("%(file)s holds more than %(count)s files.")
                raise FileError(message, file=name, count=f"{MOST_ENTRIES:,}")
            if sum(info.file_size for info in infos) > most_bytes:
                message = gettext_noop("%(file)s unpacks to more than %(size)s MB.")
                raise FileError(message, file=name, size=f"{most_bytes // 2**20:,}")
            if any(info.flag_bits & 1 for info in infos):
                raise FileError(gettext_noop("%(file)s is locked with a password."), file=name)
            entries = [
                ArchiveFile(
                    PurePosixPath(info.filename.replace("\\", "/")),
                    info.file_size,
                    partial(archive.open, info),
                )
                for info in infos
            ]
            yield [entry for entry in entries if not _hidden(entry.path)]
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError):
        message = gettext_noop("%(file)s is damaged or incomplete. Download it again.")
        raise FileError(message, file=name) from None


def folder_entries(folder: Path) -> list[ArchiveFile]:
    """List the files in a folder and in the folders directly inside it, except hidden ones."""
    paths = sorted(path for path in [*folder.glob("*"), *folder.glob("*/*")] if path.is_file())
    entries = [
        ArchiveFile(
            PurePosixPath(path.relative_to(folder).as_posix()),
            path.stat().st_size,
            partial(_open_binary, path),
        )
        for path in paths
    ]
    return [entry for entry in entries if not _hidden(entry.path)]


def _open_binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _hidden(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
