from datetime import timedelta

from django.utils import timezone

from filtering.serving.assignment import serving
from movierec.celery import app
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.core.jobs.services import perform, start
from movierec.discovery.models import Survey

RETRY_AFTER = timedelta(minutes=10)


@app.task
def sweep() -> None:
    """Start a survey if the live model has had none, however it came to be live."""
    run = serving().live
    if not run or Survey.objects.filter(state__in=UNFINISHED).exists():
        return
    given_up = Survey.objects.exclude(state=JobState.DONE)
    given_up.filter(finished_at__lt=timezone.now() - RETRY_AFTER).delete()
    job, created = Survey.objects.defer("panel").get_or_create(run_id=run.id)
    if created:
        start(job)


@app.task
def survey(pk: int) -> None:
    from movierec.discovery.surveying import conduct

    perform(Survey, pk, conduct)
