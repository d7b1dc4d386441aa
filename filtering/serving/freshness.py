"""The one rule for whether a remembered result still holds.

A result is fresh while the run that serves the member, the member's taste version and the
catalogue's version are all as they were. Read the versions before the data that the result is made
from. A change that comes between the two then makes the result look stale, and never falsely fresh.
"""

import hashlib
from typing import NamedTuple

from filtering.serving.active_runs import active_runs
from movierec.movies.queries import catalogue_version
from movierec.users.models import User


class Versions(NamedTuple):
    run_id: int
    taste_version: int
    catalogue_version: int | None


def freshness_key(*users: User) -> str:
    """A text that changes whenever a result that was made for these members goes stale."""
    runs, catalogue = active_runs(), catalogue_version()
    tastes = [(user.pk, user.taste_version, runs.run_for(user.pk)) for user in users]
    return hashlib.sha256(repr((runs.live, catalogue, tastes)).encode()).hexdigest()
