from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from movierec.core.disk import disk_is_full
from movierec.core.jobs.broker import queue_lengths
from movierec.operations.health import database_answers
from movierec.operations.web import health_status


class Command(BaseCommand):
    help = "Fail unless the database and the broker can be reached from here."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help="ask this machine's web server instead")

    def handle(self, *, port: int | None, **_: Any) -> str:
        if disk_is_full():
            raise CommandError("The data folder's disk is full.")
        if port:
            answers = {"The web server": health_status("127.0.0.1", port) == 200}
        else:
            answers = {"The database": database_answers(), "The broker": bool(queue_lengths())}
        for part, answered in answers.items():
            if not answered:
                raise CommandError(f"{part} is not ready.")
        return "ok"
