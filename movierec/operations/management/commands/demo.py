from django.core.management import CommandError

from filtering.queries import live_run
from movierec.core.jobs.console import ConsoleProgress
from movierec.core.jobs.services import JobFailed
from movierec.datasets.models import SAMPLE, Dataset
from movierec.datasets.sample import import_sample
from movierec.operations.management.commands import serve
from movierec.operations.web import WebServer


class Command(serve.Command):
    help = "Load the sample ratings and train, if that has not been done, then run the site."

    def run(self, server: WebServer) -> None:
        if not (live_run() and Dataset.objects.filter(name=SAMPLE).exists()):
            self.load_and_train()
        super().run(server)

    def load_and_train(self) -> None:
        from filtering.services import train_now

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
