import signal
import sys
from typing import Any

from django.core.management import BaseCommand

from movierec.operations import workers


class Command(BaseCommand):
    help = "Run the schedule, which starts retraining and picks up lost work."

    def handle(self, **_: Any) -> None:
        # A container's first process ignores a signal that it has no handler for.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        workers.prepare()
        workers.keep_schedule()
