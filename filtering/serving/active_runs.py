"""Which training run serves whom."""

import hashlib
from typing import NamedTuple
from uuid import UUID

from filtering.models import Role, TrainingRun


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
    rows = TrainingRun.objects.filter(role__gt="").values_list("role", *ActiveRun._fields)
    runs = {role: ActiveRun(*run) for role, *run in rows}
    return ActiveRuns(runs.get(Role.LIVE), runs.get(Role.CHALLENGER))


def in_challenge(user_id: int, challenger_id: int) -> bool:
    """True for a stable half of the members, which is a different half for each challenger."""
    return bool(hashlib.sha256(f"{challenger_id}:{user_id}".encode()).digest()[0] % 2)
