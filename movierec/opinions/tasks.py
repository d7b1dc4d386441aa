"""Celery tasks. Each imports its work when it runs, so that only its process loads the model."""

from movierec.celery import app
from movierec.core.jobs.services import perform
from movierec.opinions import services
from movierec.opinions.models import Adaptation, CommentReading


@app.task
def sweep() -> None:
    services.start_reading()
    services.start_adapting()


@app.task
def read_comments(pk: int) -> None:
    from movierec.opinions import reading

    perform(CommentReading, pk, reading.read_comments)


@app.task
def adapt(pk: int) -> None:
    from movierec.opinions import adapting

    perform(Adaptation, pk, adapting.adapt_to_site)
