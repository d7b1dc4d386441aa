"""Celery's worker and its schedule, set up the same way for a laptop and for a cluster."""

import contextlib
import os
import warnings

from celery import signals
from celery.beat import Scheduler, Service
from celery.exceptions import SecurityWarning
from django.db import Error

from filtering.services import load_live_model
from movierec.celery import app
from movierec.operations.processes import compute_on_one_thread


@signals.setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """Celery replaces the logging settings unless this signal has a receiver."""


def prepare() -> None:
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Celery warns of running as root, and advises an option that our commands don't have.
    warnings.simplefilter("ignore", SecurityWarning)
    app.loader.import_default_modules()


def work_on_lists() -> int:
    """Run one task at a time, in this process, because forking and BLAS threads don't mix."""
    compute_on_one_thread()
    with contextlib.suppress(Error):
        load_live_model()  # Do it now, and not when the first member is waiting.
    worker = app.Worker(
        queues=["lists"],
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
    return worker.exitcode or 0


def keep_schedule() -> None:
    """Send the tasks that the setting SWEEPS lists, over and over."""
    Service(app, scheduler_cls=Scheduler).start()
