"""Which training run serves whom."""

import hashlib
from typing import NamedTuple
from uuid import UUID

from filtering.models import Role, TrainingRun
from movierec.core.sql import fetch


class ActiveRun(NamedTuple):
    id: int
    key: UUID
    damaged: bool


class ActiveRuns(NamedTuple):
    live: ActiveRun | None
    challenger: ActiveRun | None  # It serves half the members during an A/B test.

    def run_for(self, user_id: int) -> ActiveRun | None:
        challenger = self.challenger
        if challenger and not challenger.damaged and in_challenge(user_id, challenger.id):
            return challenger
        return self.live


def active_runs() -> ActiveRuns:
    # One page can ask this eight times, and the ORM took five times as long over it.
    rows = fetch(f"SELECT role, id, key, damaged FROM {TrainingRun._meta.db_table} WHERE role > ''")
    runs = {role: ActiveRun(pk, UUID(str(key)), damaged) for role, pk, key, damaged in rows}
    return ActiveRuns(runs.get(Role.LIVE), runs.get(Role.CHALLENGER))


def in_challenge(user_id: int, challenger_id: int) -> bool:
    """True for a stable half of the members, which is a different half for each challenger."""
    return bool(hashlib.sha256(f"{challenger_id}:{user_id}".encode()).digest()[0] % 2)
