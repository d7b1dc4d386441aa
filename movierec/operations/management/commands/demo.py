from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import CommandError

from filtering.queries import live_run
from filtering.services import train_now
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.services import JobFailed
from movierec.datasets.models import SAMPLE, Dataset
from movierec.datasets.queries import sample_removed
from movierec.operations.management.commands import serve
from movierec.operations.processes import exit_with_parent, launch
from movierec.operations.web import WebServer


class Command(serve.Command):
    help = "Load the sample ratings and train, if that has not been done, then run the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--load-only", action="store_true", help=SUPPRESS)

    def handle(self, **options: Any) -> None:
        if options["load_only"]:
            exit_with_parent()
            self.load_and_train()
        else:
            super().handle(**options)

    def run(self, server: WebServer) -> None:
        loaded = live_run() and Dataset.objects.filter(name=SAMPLE).exists()
        # Another process does the work, so that this one doesn't keep the memory that it takes.
        if not (loaded or sample_removed()) and launch(["demo", "--load-only"]).wait():
            raise CommandError("The sample could not be loaded.")
        super().run(server)

    def load_and_train(self) -> None:
        from movierec.datasets.sample import import_sample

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
