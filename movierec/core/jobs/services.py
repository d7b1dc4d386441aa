"""The life of a job: started, claimed by one worker, kept alive, finished or picked up again."""

import _thread
import contextlib
import logging
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import Any, TypeVar

from django.apps import apps
from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from movierec.core.jobs.broker import enqueue
from movierec.core.jobs.models import UNFINISHED, Job, JobState

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
CANCEL_CHECK_SECONDS = 1.5

J = TypeVar("J", bound=Job)

# Called with the stage (a gettext_noop text) and the share done, from 0 to 1.
Progress = Callable[[str, float], None]


class JobFailed(Exception):
    """Ends a job with a message that is fit to show to whoever started it."""


class JobTakenAway(Exception):
    """The job was cancelled, or given to another worker."""


def start(job: Job) -> None:
    """Hand a saved, queued job to a worker."""
    enqueue(job.task, job.pk, queue=job.queue)


def restart(jobs: Iterable[Job]) -> None:
    """Run these jobs again. One that is under way is left alone."""
    fresh = {"attempts": 0, "stage": "", "progress": 0, "error": "", "finished_at": None}
    for job in jobs:
        ended = _rows(type(job)).filter(pk=job.pk).exclude(state__in=UNFINISHED)
        if not job.unfinished and ended.update(
            state=JobState.QUEUED, heartbeat_at=timezone.now(), **fresh
        ):
            start(job)


def retry(jobs: Iterable[Job]) -> None:
    """`restart` for sweeps, which must not run a failing job every few seconds."""
    restart(job for job in jobs if not job.backing_off)


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress, or is interrupted in a few seconds."""
    _rows(type(job)).filter(pk=job.pk, state__in=UNFINISHED).update(
        state=JobState.CANCELLED, finished_at=timezone.now()
    )
    job.refresh_from_db()


def perform(
    kind: type[J], pk: int, work: Callable[[J, Progress], None], echo: Progress | None = None
) -> None:
    """Claim a queued job and do its work. Does nothing if it is gone or already claimed.

    `work` must save its own fields with `update_fields`, since the state can change under it.
    `echo` also hears of the progress, for a command that shows it.
    """
    now = timezone.now()
    row = _rows(kind).filter(pk=pk)
    if not row.filter(state=JobState.QUEUED).update(
        state=JobState.RUNNING, attempts=F("attempts") + 1, started_at=now, heartbeat_at=now
    ):
        return
    job = row.get()
    # A job may count its attempts from zero again, so the time also marks this claim.
    ours = row.filter(state=JobState.RUNNING, attempts=job.attempts, started_at=now)

    def report(stage: str, share: float) -> None:
        if not ours.update(stage=stage, progress=share, heartbeat_at=timezone.now()):
            raise JobTakenAway
        if echo:
            echo(stage, share)

    def finish(state: JobState, **fields: object) -> None:
        ours.update(state=state, finished_at=timezone.now(), **fields)

    try:
        with _heartbeat(ours), _interrupted_if(row.filter(state=JobState.CANCELLED)):
            work(job, report)
    except JobTakenAway:
        logger.info("%s %s was cancelled, or goes on with another worker", kind.__name__, pk)
    except JobFailed as error:
        finish(JobState.FAILED, error=str(error))
    except (InterfaceError, OperationalError):
        raise  # The database is away. The row falls silent, and the sweep runs it again.
    except KeyboardInterrupt:
        finish(JobState.CANCELLED)
        raise
    except Exception:
        logger.exception("%s %s failed", kind.__name__, pk)
        finish(JobState.FAILED, error=gettext_noop("Something went wrong. The log has details."))
    else:
        finish(JobState.DONE, stage="", progress=1)


def revive_silent_jobs() -> None:
    """Send again each job whose message was lost or whose worker died."""
    now = timezone.now()
    cutoff = now - timedelta(seconds=settings.JOB_SILENCE_SECONDS)
    for kind in job_kinds():
        silent = _rows(kind).filter(state__in=UNFINISHED, heartbeat_at__lt=cutoff)
        for job in silent:
            row = silent.filter(pk=job.pk)
            if job.attempts >= MAX_ATTEMPTS:
                error = gettext_noop("Its worker kept stopping. It may be short of memory.")
                row.update(state=JobState.FAILED, finished_at=now, error=error)
            elif row.update(state=JobState.QUEUED, heartbeat_at=now):
                start(job)


def job_kinds() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def _rows(kind: type[J]) -> QuerySet[J]:
    return kind._default_manager.all()


@contextlib.contextmanager
def _heartbeat(row: QuerySet[Any]) -> Iterator[None]:
    stopped = threading.Event()

    def beat() -> None:
        while not stopped.wait(settings.JOB_SILENCE_SECONDS / 4):
            with contextlib.suppress(Error):
                row.update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


@contextlib.contextmanager
def _interrupted_if(cancelled: QuerySet[Any]) -> Iterator[None]:
    """Stop a cancelled job that is slow to report. Only a main thread can be interrupted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    stopped, interrupted = threading.Event(), threading.Event()

    def watch() -> None:
        seen = False
        while not stopped.wait(CANCEL_CHECK_SECONDS):
            if seen:  # The job has had its chance to stop by itself.
                interrupted.set()
                _thread.interrupt_main()
                break
            with contextlib.suppress(Error):
                seen = cancelled.exists()
        connection.close()

    # Celery's pool ignores the signal, and then `interrupt_main` does nothing.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        if interrupted.is_set():
            raise JobTakenAway from None
        raise
    finally:
        stopped.set()
        signal.signal(signal.SIGINT, usual)
