"""Celery tasks. Each imports its work when it runs: NumPy must not be in use before a fork."""

from filtering.models import TrainingRun, Trigger
from filtering.training.runs import live_run, request_training, unfinished_run
from filtering.training.schedule import training_due
from movierec.celery import app
from movierec.core.jobs.broker import enqueue
from movierec.core.jobs.services import perform

CHUNKS_A_SWEEP = 20


@app.task
def train(run_id: int) -> None:
    from filtering.training import pipeline as training

    perform(TrainingRun, run_id, training.train)


@app.task
def measure(run_id: int) -> None:
    """Find the accuracy of a run that a command made."""
    from filtering.training import loading, quality

    row = TrainingRun.objects.filter(pk=run_id)
    if row.filter(ndcg_by_rater__isnull=True).update(ndcg_by_rater={}):
        quality.measure(row.get(), loading.load_site())


@app.task
def refresh_member(user_id: int) -> None:
    from filtering.serving.recommendations import prepare_first_page

    prepare_first_page(user_id)


@app.task
def refresh_chunk(first: int, last: int) -> None:
    from filtering.serving import lists

    lists.refresh_lists(first=first, last=last)


@app.task
def sweep() -> None:
    """Pick up whatever is due: training, measuring, and lists whose message was lost."""
    from filtering.serving import lists
    from filtering.serving.live import live_model
    from filtering.serving.status import count_lists

    serves = live_model() is not None  # Loading it also notices a damaged file.
    if (live := live_run()) and live.ndcg_by_rater is None and not unfinished_run():
        enqueue(measure.name, live.pk, queue=TrainingRun.queue)
    _, stale = count_lists()
    if serves and stale and not (live and live.unfinished):
        for first, last in lists.stale_chunks()[:CHUNKS_A_SWEEP]:
            enqueue(refresh_chunk.name, first, last)
    if training_due():
        request_training(trigger=Trigger.SCHEDULE)
