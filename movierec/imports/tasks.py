from movierec.celery import app
from movierec.core.jobs.services import perform
from movierec.imports import following
from movierec.imports.models import FollowedDiary
from movierec.imports.services import drop_spent_uploads, perform_import


@app.task
def run_import(pk: int) -> None:
    perform_import(pk=pk)


@app.task
def read_diary(pk: int) -> None:
    perform(FollowedDiary, pk, following.read_diary)


@app.task
def sweep() -> None:
    drop_spent_uploads()
    following.start_due_readings()
