from movierec.celery import app
from movierec.datasets import services
from movierec.datasets.models import DatasetJob
from movierec.jobs.services import perform


@app.task
def run(job_id: int) -> None:
    perform(DatasetJob, job_id, services.run)
