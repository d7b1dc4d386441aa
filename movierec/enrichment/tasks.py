from movierec.celery import app
from movierec.core.jobs.services import perform
from movierec.enrichment.models import EnrichmentJob
from movierec.enrichment.services import keep_up


@app.task
def run(job_id: int) -> None:
    from movierec.enrichment import work

    perform(EnrichmentJob, job_id, work.run_in_background)


@app.task
def sweep() -> None:
    keep_up()
