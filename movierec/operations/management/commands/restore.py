import contextlib
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import SuspiciousFileOperation
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from movierec.core.jobs.console import ConsoleProgress
from movierec.operations.backups import RestoreRefused, restore
from movierec.operations.web import is_running


class Command(BaseCommand):
    help = "Bring a site back from a backup, on either database. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="what `backup` wrote, or - for stdin")
        parser.add_argument(
            "--replace", action="store_true", help="discard the data that this site has now"
        )

    def handle(self, *, file: str, replace: bool, **_: Any) -> str:
        if is_running():
            raise CommandError("The site is running. Stop it first.")
        try:
            with _seekable(file) as source:
                restore(source, ConsoleProgress(), replace=replace)
        except RestoreRefused as error:
            raise CommandError(error) from None
        except (OSError, DatabaseError, SuspiciousFileOperation) as error:
            raise CommandError(f"Not restored; the database is as it was. {error}") from error
        return "Restored."


@contextlib.contextmanager
def _seekable(file: str) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() if file == "-" else Path(file).open("rb") as source:
        if file == "-":
            shutil.copyfileobj(sys.stdin.buffer, source)
        yield source
