"""Which training run serves whom."""

import hashlib
from typing import NamedTuple

from filtering.models import Role, TrainingRun
from movierec.core.sql import fetch


class ServingRun(NamedTuple):
    id: int
    key: str
    damaged: bool


class Serving(NamedTuple):
    live: ServingRun | None
    challenger: ServingRun | None

    def run_for(self, user_id: int) -> ServingRun | None:
        if (
            self.challenger
            and not self.challenger.damaged
            and in_challenge(user_id, self.challenger.id)
        ):
            return self.challenger
        return self.live


def serving() -> Serving:
    rows = fetch(f"SELECT role, id, key, damaged FROM {TrainingRun._meta.db_table} WHERE role > ''")
    runs = {role: ServingRun(pk, str(key), bool(damaged)) for role, pk, key, damaged in rows}
    return Serving(runs.get(Role.LIVE), runs.get(Role.CHALLENGER))


def in_challenge(user_id: int, challenger_id: int) -> bool:
    """A stable half of the members, a different half for each challenger."""
    return bool(hashlib.sha256(f"{challenger_id}:{user_id}".encode()).digest()[0] % 2)
