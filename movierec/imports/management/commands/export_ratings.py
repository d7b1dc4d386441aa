from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from movierec.imports.exporting import archive, letterboxd_csv
from movierec.users.queries import member_for_command


class Command(BaseCommand):
    help = "Print a member's ratings and diary as a CSV that Letterboxd imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="the member's username")
        parser.add_argument(
            "--archive",
            type=Path,
            metavar="FILE.zip",
            help="write everything that the member has to this file instead",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        user = member_for_command(options["user"])
        if path := options["archive"]:
            try:
                path.write_bytes(archive(user))
            except OSError as error:
                raise CommandError(f"Can't write {path}: {error.strerror}.") from None
            return
        # Letterboxd wants UTF-8, whatever the terminal's encoding and line ends are.
        if hasattr(self.stdout, "reconfigure"):
            self.stdout.reconfigure(encoding="utf-8", newline="")
        self.stdout.write(letterboxd_csv(user), ending="")
