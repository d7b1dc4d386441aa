from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from movierec.core.jobs.console import ConsoleProgress
from movierec.datasets.console import reporting, skipped
from movierec.enrichment.loading import load_csv


class Command(BaseCommand):
    help = "Add films to the catalogue, and describe those that it has."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", help="a CSV of films")

    def handle(self, *, source: str, **options: Any) -> None:
        with reporting() as problems:
            joined = load_csv(path=Path(source), problems=problems, progress=ConsoleProgress())
        self.stdout.write(f"Added {joined.added:,}, changed {joined.changed:,}.{skipped(problems)}")
