from movierec.celery import app
from movierec.jobs.services import revive_silent_jobs


@app.task
def sweep() -> None:
    revive_silent_jobs()
