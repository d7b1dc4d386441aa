import contextlib
import os
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.core.files import locks
from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from movierec.core.jobs.console import ConsoleProgress
from movierec.operations.backups import back_up
from movierec.operations.processes import exit_on_sigterm

DRAFT = ".unfinished-movierec-"


class Command(BaseCommand):
    help = "Save the whole site to one file. The site can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            default=".",
            help="a new file, a folder for a dated one (default: this folder), or - for stdout",
        )

    def handle(self, *, file: str, **_: Any) -> str | None:
        if file == "-":
            back_up(sys.stdout.buffer, ConsoleProgress())
            return None
        path = Path(file)
        if path.is_dir():
            path /= f"movierec-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        exit_on_sigterm(status=1)
        try:
            with _draft_of(path) as output:
                back_up(output, ConsoleProgress())
        except OSError as error:
            raise CommandError(f"Could not write {path}: {error.strerror}") from error
        return str(path)


@contextlib.contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    """A hidden file that gets the name only when it is finished. It is locked until then."""
    for old in path.parent.glob(f"{DRAFT}*"):
        with contextlib.suppress(OSError), old.open("r+b") as file:
            if locks.lock(file, locks.LOCK_EX | locks.LOCK_NB):  # Its backup was killed.
                file.close()
                old.unlink()
    descriptor, draft = tempfile.mkstemp(prefix=DRAFT, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            with contextlib.suppress(OSError):  # Some network folders have no locks.
                locks.lock(output, locks.LOCK_EX)
            yield output
            output.flush()
            os.fsync(descriptor)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)
