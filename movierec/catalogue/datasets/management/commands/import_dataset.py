from typing import Any

from django.core.management import BaseCommand, CommandParser

from movierec.catalogue.datasets.console import release_at, reporting, skipped
from movierec.catalogue.datasets.importing import import_release
from movierec.catalogue.datasets.releases import RELEASES
from movierec.core.jobs.console import ConsoleProgress


class Command(BaseCommand):
    help = "Import a MovieLens data set. Repeating it adds only what is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "source",
            metavar="PATH_OR_NAME",
            help=f"a folder, a zip, or a release to download: {', '.join(RELEASES)}",
        )
        parser.add_argument(
            "--as-members", action="store_true", help="make the raters accounts without passwords"
        )
        parser.add_argument("--name", default="", help="its name here; by default its folder's")

    def handle(self, *, source: str, as_members: bool, name: str, **options: Any) -> None:
        progress = ConsoleProgress()
        with reporting() as problems, release_at(source, progress) as path:
            done = import_release(
                path=path, problems=problems, progress=progress, name=name, as_members=as_members
            )
        dataset = done.dataset
        self.stdout.write(
            f"{dataset.name}: {dataset.film_count:,} films ({done.new_films:,} new), "
            f"{dataset.rater_count:,} raters ({done.new_raters:,} new), "
            f"{dataset.rating_count:,} ratings ({done.new_ratings:,} new or changed)."
            f"{skipped(problems)}"
        )
        if done.skipped_members:
            self.stdout.write(
                f"Members who have used their accounts keep their ratings as they are: "
                f"{done.skipped_members:,}."
            )
