from movierec.celery import app
from movierec.cinemas import services
from movierec.cinemas.models import Cinema
from movierec.core.jobs.services import perform


@app.task
def read_programme(pk: int) -> None:
    perform(Cinema, pk, services.read_again)


@app.task
def sweep() -> None:
    services.read_due_calendars()
