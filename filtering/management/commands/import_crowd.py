from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from filtering.crowd.importing import import_crowd
from filtering.crowd.services import DEFAULT_CROWD
from movierec.catalogue.datasets.console import release_at, reporting, skipped
from movierec.catalogue.datasets.releases import RELEASES
from movierec.core.jobs.console import ConsoleProgress


class Command(BaseCommand):
    help = "Distil a MovieLens release into the site's crowd, in place of any earlier one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source",
            nargs="?",
            default=DEFAULT_CROWD,
            help=f"a folder, a zip, or one of {', '.join(RELEASES)} (default {DEFAULT_CROWD})",
        )

    def handle(self, *, source: str, **options: Any) -> None:
        progress = ConsoleProgress()
        with reporting() as problems, release_at(source, progress) as path:
            crowd = import_crowd(path=path, problems=problems, progress=progress)
        self.stdout.write(
            f"{crowd.name}: {crowd.film_count:,} films, from {crowd.rating_count:,} ratings by "
            f"{crowd.rater_count:,} people.{skipped(problems)} "
            + (
                "The next training uses it."
                if crowd.used
                else "It knows too little of this catalogue to help, so it is not used for now."
            )
        )
