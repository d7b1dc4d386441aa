import os
import sys
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from movierec.core.jobs.broker import QUEUES
from movierec.operations import workers
from movierec.operations.processes import exit_after


class Command(BaseCommand):
    help = "Run one Celery worker on the given queues. Start more of them to do more at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES)
        parser.add_argument("--with-schedule", action="store_true", help="do `beat`'s work too")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, queues: list[str], with_schedule: bool, supervised: bool, **_: Any) -> None:
        if supervised:
            # The pipe closes however the parent ends, by SIGKILL too.
            exit_after(lambda: os.read(sys.stdin.fileno(), 1))
        workers.prepare()
        if with_schedule:
            exit_after(workers.keep_schedule)
        sys.exit(workers.work(queues))
