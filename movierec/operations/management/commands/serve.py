from movierec.core.jobs.broker import QUEUES, queue_lengths
from movierec.operations.management.commands import web
from movierec.operations.processes import supervised
from movierec.operations.web import WebServer


class Command(web.Command):
    help = "Run the whole site: the web server, the workers and the schedule."

    def run(self, server: WebServer) -> None:
        # Creates the embedded broker's tables before several processes try to, or warns that
        # Redis is away.
        queue_lengths()
        with supervised(["worker", *QUEUES, "--with-schedule"]):
            super().run(server)
