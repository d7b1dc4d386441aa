from movierec.celery import app
from movierec.core.jobs.services import revive_silent_jobs


@app.task
def sweep() -> None:
    revive_silent_jobs()
