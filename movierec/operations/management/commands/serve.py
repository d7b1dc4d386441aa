from movierec.core.jobs.broker import QUEUES
from movierec.operations import workers
from movierec.operations.management.commands import web


class Command(web.Command):
    help = "Run the whole site: the web server, the workers and the schedule."
    other_services = workers.services(QUEUES, with_schedule=True)
