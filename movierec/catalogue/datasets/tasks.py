from movierec.catalogue.datasets import services
from movierec.catalogue.datasets.models import DatasetJob
from movierec.celery import app
from movierec.core.jobs.services import perform


@app.task
def run(job_id: int) -> None:
    perform(DatasetJob, job_id, services.run)
