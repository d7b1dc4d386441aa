from typing import Any

from django.core.management import BaseCommand

from movierec.operations import workers
from movierec.operations.processes import exit_on_sigterm


class Command(BaseCommand):
    help = "Run the schedule, which starts retraining and picks up lost work."

    def handle(self, **_: Any) -> None:
        exit_on_sigterm()
        workers.keep_schedule()
