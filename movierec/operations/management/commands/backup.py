import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from movierec.core.jobs.console import ConsoleProgress
from movierec.operations.backups import back_up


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
        try:
            # Only a finished backup gets the name.
            with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as scratch:
                draft = Path(scratch, path.name)
                draft.touch(mode=0o600)
                with draft.open("wb") as output:
                    back_up(output, ConsoleProgress())
                draft.rename(path)
        except OSError as error:
            raise CommandError(f"Could not write {path}: {error.strerror}") from error
        return str(path)
