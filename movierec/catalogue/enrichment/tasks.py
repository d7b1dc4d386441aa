from movierec.catalogue.enrichment.models import EnrichmentJob
from movierec.catalogue.enrichment.services import keep_up
from movierec.celery import app
from movierec.core.jobs.services import perform


@app.task
def run(job_id: int) -> None:
    from movierec.catalogue.enrichment import work

    perform(EnrichmentJob, job_id, work.run_in_background)


@app.task
def sweep() -> None:
    keep_up()


@app.task
def delete_unused_posters() -> None:
    from movierec.catalogue.enrichment.lead_images import delete_unused

    delete_unused()
