"""MC-Boost: all members boosted together, sharing stumps as in JointBoost (Torralba et al., 2007).

Training keeps only the shared stumps. Scoring replays them: in each round a member takes the
stump if it fits their ratings better than their own mean label does. That is the rule that
training ends each round on, and it works as well for a member who is new or has rated since.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from filtering.engine.core.arrays import ratio
from filtering.engine.core.data import Floats, Histories, TrainingData
from filtering.engine.core.model import Arrays, Tuning
from filtering.engine.thesis.boosting import (
    ROUNDS,
    Boosting,
    Committee,
    Examples,
    Reals,
    count_voters,
)

# The search tries these (a, b) on every voter, and refines each on its most promising voters.
STARTS = ((0.5, -0.5), (-0.5, 0.5), (0.7, 0.0), (0.0, -0.7), (0.0, 0.7), (-0.7, 0.0))
SHORTLIST = 6
REFINEMENTS = 10


class Stump(NamedTuple):
    voter: int
    a: float
    b: float


class Sums(NamedTuple):
    """Σw and Σw·y: over a member's films (members × 1), and over those that each voter liked."""

    weight: Floats
    signed: Floats
    weight_for: Floats
    signed_for: Floats

    def gains(self, a: float | Floats, b: float | Floats) -> Floats:
        """How much less squared error the stump gives each member than their own mean does."""
        own_mean = ratio(self.signed, self.weight)
        gains = self.signed_for * (2 * (a - b))
        gains -= self.weight_for * (a * a - b * b)
        gains -= self.weight * np.square(b - own_mean)
        return gains


class McBoost(Boosting):
    name = "mcboost"

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        arrays = super().learn(data, tuning)
        examples = Examples(data.histories, arrays)
        stumps = []
        for _ in range(ROUNDS):
            stumps.append(shared_stump(examples))
            offer(examples, stumps[-1])
        return {**arrays, "stumps": np.array(stumps)}

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        return super().memory_needed(data) + 16 * len(data.histories) * count_voters(data)

    def margins(self, histories: Histories) -> Floats:
        examples = Examples(histories, self.arrays)
        committee = Committee(len(histories), examples.votes)
        for voter, *outputs in self.arrays["stumps"].tolist():
            stump = Stump(int(voter), *outputs)
            committee.add(np.full(len(histories), stump.voter), *offer(examples, stump))
        return committee.margins()


def shared_stump(examples: Examples) -> Stump:
    """The stump that removes the most error, summed over the members who gain by sharing it.

    Given a and b, the best subset is everyone who gains; given the subset, the best a and b are
    its pooled means. Alternating the two costs members × voters, where growing the subset
    greedily costs members² × voters.
    """
    sums = Sums(*examples.sums_by_voter())
    # To a member, their own row is a voter who likes nothing, and so offers no gain.
    sums.weight_for[examples.own] = sums.signed_for[examples.own] = 0
    promise = np.stack([sums.gains(*start).clip(min=0).sum(axis=0) for start in STARTS])
    shortlists = np.argsort(-promise, axis=1, kind="stable")[:, :SHORTLIST]
    voters = shortlists.ravel()
    a, b = np.repeat(np.array(STARTS, dtype=np.float32), shortlists.shape[1], axis=0).T
    sums = Sums(sums.weight, sums.signed, sums.weight_for[:, voters], sums.signed_for[:, voters])
    for _ in range(REFINEMENTS):
        sharing = sums.gains(a, b) > 0
        pooled = Sums(*((sharing * part).sum(axis=0) for part in sums))
        a = ratio(pooled.signed_for, pooled.weight_for)
        b = ratio(pooled.signed - pooled.signed_for, pooled.weight - pooled.weight_for).clip(-1, 1)
    best = sums.gains(a, b).clip(min=0).sum(axis=0).argmax()
    return Stump(int(voters[best]), float(a[best]), float(b[best]))


def offer(examples: Examples, stump: Stump) -> tuple[Reals, Reals]:
    """Play one round, and return the a and b that each member took."""
    voted = examples.voted_for(np.full(len(examples.histories), stump.voter))
    sums = Sums(*examples.sums(), *examples.sums(voted))
    sharing = sums.gains(stump.a, stump.b) > 0
    members, voters = examples.own
    sharing[members[voters == stump.voter]] = False
    own_mean = ratio(sums.signed, sums.weight)
    a, b = np.where(sharing, stump.a, own_mean), np.where(sharing, stump.b, own_mean)
    examples.reweight(voted, a, b)
    return a, b
