from movierec.celery import app
from movierec.core.jobs.services import perform
from movierec.datasets import services
from movierec.datasets.models import DatasetJob


@app.task
def run(job_id: int) -> None:
    perform(DatasetJob, job_id, services.run)
