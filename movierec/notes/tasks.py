from movierec.celery import app
from movierec.notes import services


@app.task
def deliver(pk: int) -> None:
    services.deliver(pk)


@app.task
def sweep() -> None:
    services.start_due_notes()
