from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from filtering.queries import live_run
from filtering.services import train_now
from movierec.catalogue.datasets.models import SAMPLE, Dataset
from movierec.catalogue.datasets.queries import sample_removed
from movierec.core.jobs.broker import queue_lengths
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.services import JobFailed
from movierec.operations import static
from movierec.users.invitations import first_admin_path


class Command(BaseCommand):
    help = (
        "Get the site ready to run, and print the path that creates the admin if there is none."
        " `web`, `serve` and `demo` run this first."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--sample", action="store_true", help="load the demo's ratings too")

    def handle(self, *, sample: bool, **_: Any) -> str | None:
        loaded = live_run() and Dataset.objects.filter(name=SAMPLE).exists()
        if sample and not (loaded or sample_removed()):
            self.load_and_train()
        if not settings.DEBUG:
            static.collect()
        # This creates the embedded broker's file before several processes try to, or warns that
        # Redis is away.
        queue_lengths()
        return first_admin_path()

    def load_and_train(self) -> None:
        from movierec.catalogue.datasets.sample import import_sample

        self.stderr.write(
            "The sample ratings are from MovieLens, by GroupLens, for non-commercial use.",
            style_func=str,
        )
        try:
            import_sample(ConsoleProgress())
        except JobFailed as error:
            raise CommandError(error) from None
        # The schedule sees that the model is untuned, and tunes it while the site runs.
        if failure := train_now(may_tune=False, echo=ConsoleProgress()).error:
            raise CommandError(failure)
