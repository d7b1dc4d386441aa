from typing import Any

from django.core.management import BaseCommand, CommandParser

from movierec.catalogue.datasets.console import reporting
from movierec.catalogue.datasets.queries import dataset_named
from movierec.catalogue.datasets.removing import remove_dataset
from movierec.core.jobs.console import ConsoleProgress


class Command(BaseCommand):
    help = "Remove a data set's raters and ratings, and those of its films that no member uses."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--keep-films", action="store_true", help="keep all of its films")

    def handle(self, *, name: str, keep_films: bool, **options: Any) -> None:
        with reporting():
            dataset = dataset_named(name)
            remove_dataset(dataset=dataset, progress=ConsoleProgress(), keep_films=keep_films)
        self.stdout.write(f"Removed {dataset.name}.")
