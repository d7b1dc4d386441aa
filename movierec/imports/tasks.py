from movierec.celery import app
from movierec.imports.services import drop_spent_uploads, perform_import


@app.task
def run_import(pk: int) -> None:
    perform_import(pk=pk)


@app.task
def sweep() -> None:
    drop_spent_uploads()
