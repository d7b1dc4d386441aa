import logging
import os
import signal
import sys
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from movierec.core.jobs.broker import QUEUES
from movierec.operations import on_demand, workers
from movierec.operations.processes import exit_after, exit_on_sigterm, exit_with_parent

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run the tasks of the given queues. Start more workers to do more at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES)
        parser.add_argument("--with-schedule", action="store_true", help="do `beat`'s work too")
        parser.add_argument("--until-idle", action="store_true", help=SUPPRESS)

    def handle(self, *, queues: list[str], with_schedule: bool, until_idle: bool, **_: Any) -> None:
        exit_with_parent()
        workers.prepare()
        if until_idle:
            # A cancelled job is interrupted with this signal, which the parent may have ignored.
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                on_demand.work_until_idle(queues[0])
            except Exception:
                logger.exception("A worker on the queue `%s` stopped", queues[0])
            return

        if with_schedule:
            exit_after(workers.keep_schedule)
        long_queues = [queue for queue in dict.fromkeys(queues) if queue != "lists"]
        # It is copied now, because the lists worker limits itself to one thread through it.
        environment = dict(os.environ)
        if "lists" not in queues:
            exit_on_sigterm()
            on_demand.watch_queues(long_queues, environment)
        elif long_queues:
            exit_after(lambda: on_demand.watch_queues(long_queues, environment))
        sys.exit(workers.work_on_lists())
