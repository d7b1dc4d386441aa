"""How far the workers are behind."""

from typing import NamedTuple

from django.utils import timezone

from filtering.serving.active_runs import active_runs
from filtering.serving.stored_lists import members_due
from movierec.core.jobs.broker import queue_lengths
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import job_kinds
from movierec.users.models import User


class WorkerStatus(NamedTuple):
    members: int
    stale_lists: int
    queue_lag: float  # seconds that the oldest queued job has waited
    queues: dict[str, int] | None  # None while the broker is down


def site_status() -> WorkerStatus:
    now, runs = timezone.now(), active_runs()
    first, *others = (
        kind._default_manager.filter(state=JobState.QUEUED).values_list("created_at", flat=True)
        for kind in job_kinds()
    )
    return WorkerStatus(
        members=User.objects.filter(is_member=True).count(),
        stale_lists=members_due(runs).count() if runs.live else 0,
        queue_lag=(now - min(first.union(*others), default=now)).total_seconds(),
        queues=queue_lengths(),
    )
