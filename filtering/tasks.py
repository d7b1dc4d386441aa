"""Celery tasks. Those that need NumPy import it as they run, since a worker may fork before."""

import contextlib

from django.core.exceptions import ValidationError
from django.db.models import F

from filtering.models import CrowdJob, TrainingRun, Trigger
from filtering.serving import stored_lists
from filtering.serving.member_lists import prepare_first_page
from filtering.serving.model_cache import live_model
from filtering.training.runs import live_run, request_training, unfinished_run
from filtering.training.schedule import training_due
from movierec.celery import app
from movierec.core.jobs.broker import enqueue
from movierec.core.jobs.services import MAX_ATTEMPTS, perform

CHUNKS_A_SWEEP = 20


@app.task
def train(run_id: int) -> None:
    from filtering.training import pipeline

    perform(TrainingRun, run_id, pipeline.train)


@app.task
def measure(run_id: int) -> None:
    """Find the accuracy of a run that a command made. The sweep asks again after a crash."""
    from filtering.training import loading, quality_check

    row = TrainingRun.objects.filter(pk=run_id)
    unmeasured = row.filter(ndcg_by_rater__isnull=True, measure_attempts__lt=MAX_ATTEMPTS)
    if unmeasured.update(measure_attempts=F("measure_attempts") + 1):
        quality_check.measure(row.get(), loading.load_site())


@app.task
def refresh_member(user_id: int) -> None:
    prepare_first_page(user_id)


@app.task
def refresh_chunk(first: int, last: int) -> None:
    stored_lists.refresh_lists(first=first, last=last)


@app.task
def sweep() -> None:
    """Pick up whatever is due: training, measuring, and lists whose message was lost."""
    serves = live_model() is not None  # Loading the model also notices a damaged file.
    if serves and (live := live_run()) and not live.unfinished:
        unmeasured = live.ndcg_by_rater is None and live.measure_attempts < MAX_ATTEMPTS
        if unmeasured and not unfinished_run():
            enqueue(measure.name, live.pk, queue=TrainingRun.queue)
        for first, last in stored_lists.chunks_due()[:CHUNKS_A_SWEEP]:
            enqueue(refresh_chunk.name, first, last)
    if training_due():
        with contextlib.suppress(ValidationError):  # An admin has just started something else.
            request_training(trigger=Trigger.SCHEDULE)


@app.task
def borrow_crowd(pk: int) -> None:
    from filtering.crowd import importing

    perform(CrowdJob, pk, importing.run)
