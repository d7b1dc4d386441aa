"""What is due. The database is asked each time, so a restart or a lost message changes nothing."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from filtering.models import TrainingRun
from filtering.training.census import changed_much, take_census
from filtering.training.runs import challenger_run, live_run
from movierec.core.jobs.models import JobState
from movierec.movies.models import Movie

SWEEPS_BETWEEN_TRIES = 4
FILMS_IN_A_LOAD = 100
LOAD_SETTLES = timedelta(minutes=1)


def training_due() -> bool:
    runs = TrainingRun.objects.order_by("pk")
    last, live = runs.last(), live_run()
    if last and last.unfinished:
        return False
    if last and last.finished_at:
        waited = timezone.now() - last.finished_at
        if waited < _pause_after(last):
            return False
    else:
        waited = timedelta.max

    census = take_census()
    if not (live and live.usable):
        return census["films"] > 0 or live is not None
    if challenger_run():
        return False  # A new model would end the A/B test.
    learned = runs.filter(state=JobState.DONE, goes_live=True).last() or live
    if learned.tuned_on is None or changed_much(learned.census, census):
        return True
    if census == learned.census:
        return False
    return waited >= timedelta(minutes=settings.RETRAIN_MINUTES) or _load_has_ended(learned)


def _load_has_ended(learned: TrainingRun) -> bool:
    """Whether many films have been added or changed since the run, and none just now."""
    changed = Movie.objects.listed().filter(changed_at__gte=learned.data_at)
    if not changed[FILMS_IN_A_LOAD - 1 :].exists():
        return False
    return not changed.filter(changed_at__gt=timezone.now() - LOAD_SETTLES).exists()


def _pause_after(run: TrainingRun) -> timedelta:
    """Long enough that a run which fails, or is cancelled, doesn't keep the machine busy."""
    if run.state == JobState.DONE:
        return timedelta(0)
    interval = timedelta(minutes=settings.RETRAIN_MINUTES)
    if run.state == JobState.CANCELLED or not (run.started_at and run.finished_at):
        return interval
    took = run.finished_at - run.started_at
    return min(interval, SWEEPS_BETWEEN_TRIES * (took + timedelta(seconds=settings.SWEEP_SECONDS)))
