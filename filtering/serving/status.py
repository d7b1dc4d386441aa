"""How far the workers are behind."""

from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db.models import Min
from django.utils import timezone

from filtering.serving.assignment import serving
from filtering.serving.lists import stale_members
from movierec.core.jobs.broker import queue_lengths
from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import job_kinds
from movierec.core.sql import fetch
from movierec.users.models import User

COUNTS = "list-counts"


class Status(NamedTuple):
    members: int
    stale_lists: int
    queue_lag: float  # seconds that the oldest queued job has waited
    queues: dict[str, int] | None  # None while the broker is down


def site_status() -> Status:
    now, kinds = timezone.now(), job_kinds()
    busy = fetch(
        " UNION ".join(
            f"SELECT {n} FROM {kind._meta.db_table} WHERE state = '{JobState.QUEUED}'"
            for n, kind in enumerate(kinds)
        )
    )
    queued = (kinds[n]._default_manager.filter(state=JobState.QUEUED) for (n,) in busy)
    oldest = min(
        (jobs.aggregate(at=Min("created_at", default=now))["at"] for jobs in queued), default=now
    )
    members, stale = cache.get(COUNTS) or count_lists()
    return Status(members, stale, (now - oldest).total_seconds(), queue_lengths())


def count_lists() -> tuple[int, int]:
    """Members, and stale lists. Each sweep counts, so that a page doesn't have to."""
    runs = serving()
    members = User.objects.filter(is_member=True).count()
    counts = members, stale_members(runs).count() if runs.live else 0
    cache.set(COUNTS, counts, 3 * settings.SWEEP_SECONDS)
    return counts
