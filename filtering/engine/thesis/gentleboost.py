"""One GentleBoost classifier per member (Friedman, Hastie and Tibshirani, 2000).

A member's classifier is boosted when they are scored, so it always reflects their latest ratings.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from filtering.engine.core.arrays import ratio
from filtering.engine.core.data import Floats, Histories
from filtering.engine.thesis.boosting import ROUNDS, Boosting, Committee, Examples

NEGLIGIBLE = 1e-5  # of a member's total weight: less than this is rounding error in float32


class Stumps(NamedTuple):
    """members × voters: each member's best stump on each voter, and its weighted squared error."""

    a: Floats
    b: Floats
    errors: Floats


class GentleBoost(Boosting):
    name = "gentleboost"

    def margins(self, histories: Histories, rounds: int = ROUNDS) -> Floats:
        # A perfect stump leaves the weights as they were, so boosting would pick it for ever.
        # Short histories have many, and no reason to prefer one: take their mean.
        examples = Examples(histories, self.arrays)
        a, b, errors = fit_stumps(examples)
        perfect = errors <= NEGLIGIBLE
        # A voter who liked none of the member's films says nothing about them.
        a = np.where(np.abs(a) > NEGLIGIBLE, a, b)
        shares = ratio(perfect, perfect.sum(axis=1, keepdims=True))
        margins = (shares * (a - b)) @ examples.votes.T + (shares * b).sum(axis=1, keepdims=True)
        others = np.flatnonzero(~perfect.any(axis=1))
        if len(others):
            margins[others] = boost(Examples(histories.take(others), self.arrays), rounds)
        return margins


def boost(examples: Examples, rounds: int) -> Floats:
    members = np.arange(len(examples.histories))
    committee = Committee(len(members), examples.votes)
    for _ in range(rounds):
        stumps = fit_stumps(examples)
        voters = stumps.errors.argmin(axis=1)
        a, b = stumps.a[members, voters], stumps.b[members, voters]
        committee.add(voters, a, b)
        examples.reweight(examples.voted_for(voters), a, b)
    return committee.margins()


def fit_stumps(examples: Examples) -> Stumps:
    examples.weights /= examples.total(examples.weights)[examples.histories.members]
    weight, signed, weight_for, signed_for = examples.sums_by_voter()
    signed_against = signed - signed_for
    a, b = mean_label(signed_for, weight_for), mean_label(signed_against, weight - weight_for)
    errors = weight - a * signed_for - b * signed_against
    errors[examples.own] = np.inf
    return Stumps(a, b, errors)


def mean_label(signed: Floats, weight: Floats) -> Floats:
    """0 on a side with no examples."""
    divisor: Floats = np.where(weight > NEGLIGIBLE, weight, np.inf)
    return np.divide(signed, divisor, out=divisor)
