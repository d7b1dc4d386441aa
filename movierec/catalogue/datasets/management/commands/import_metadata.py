from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from movierec.catalogue.datasets.console import reporting, skipped
from movierec.catalogue.datasets.metadata import import_metadata
from movierec.core.jobs.console import ConsoleProgress


class Command(BaseCommand):
    help = "Add directors, cast, plots, runtimes and more to films, from a CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a CSV with a movieId or an imdbId column")
        parser.add_argument("--dataset", help="whose movieIds these are, if several are loaded")

    def handle(self, *, file: Path, dataset: str | None, **options: Any) -> None:
        with reporting() as problems:
            done = import_metadata(
                path=Path(file), problems=problems, progress=ConsoleProgress(), dataset_name=dataset
            )
        self.stdout.write(
            f"Found {len(done.movie_ids):,} films, changed {done.changed:,}.{skipped(problems)}"
        )
