from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from movierec.core.jobs.broker import QUEUES
from movierec.operations import workers
from movierec.operations.processes import supervise


class Command(BaseCommand):
    help = "Run the tasks of the given queues. Start more workers to do more at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=QUEUES)
        parser.add_argument("--with-schedule", action="store_true", help="do `beat`'s work too")

    def handle(self, *, queues: list[str], with_schedule: bool, **_: Any) -> None:
        supervise(workers.services(queues, with_schedule=with_schedule))
