from movierec.core.jobs.broker import QUEUES
from movierec.operations.management.commands import web
from movierec.operations.processes import supervised
from movierec.operations.web import WebServer


class Command(web.Command):
    help = "Run the whole site: the web server, the workers and the schedule."

    def run(self, server: WebServer, welcome: str) -> None:
        with supervised(["worker", *QUEUES, "--with-schedule"]):
            super().run(server, welcome)
