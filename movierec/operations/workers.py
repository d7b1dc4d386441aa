"""Celery's workers and its schedule, set up the same way for a laptop and for a cluster."""

import os
from functools import partial

from celery.beat import Scheduler
from celery.beat import Service as Beat
from django.conf import settings

from movierec.celery import app
from movierec.operations.processes import START_METHOD, Service, prepare_to_score


def services(queues: list[str], *, with_schedule: bool) -> list[Service]:
    """A worker for each queue, so that neither training nor an import holds up a member's list."""
    found = [Service(f"worker {queue}", partial(work, queue)) for queue in dict.fromkeys(queues)]
    return [*found, Service("beat", keep_schedule)] if with_schedule else found


def work(queue: str) -> None:
    if queue == "lists":
        prepare_to_score()
        pool = {"pool": "solo", "concurrency": 1}
    else:
        pool = {
            "pool": "movierec.operations.pool:TaskPool",
            "pool_start_method": START_METHOD,
            # Two trainings at once would need twice the memory.
            "autoscale": (1 if queue == "training" else settings.JOBS_AT_ONCE, 0),
            # A process that ends gives all of its memory back.
            "max_tasks_per_child": 1,
        }
    if queue == "training" and hasattr(os, "nice"):
        os.nice(5)  # Nobody is waiting for it, so pages get the processor first.
    app.WorkController(
        hostname=f"{queue}@movierec",
        queues=[queue],
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
        **pool,
    ).start()


def keep_schedule() -> None:
    """Send the tasks that the setting SWEEPS lists, over and over."""
    Beat(app, scheduler_cls=Scheduler).start()
