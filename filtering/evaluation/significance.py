"""Whether two models really differ. Members are the independent units throughout."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import special

from filtering.evaluation.metrics import CONFIDENCE, Interval, Values, ratio_estimate

# Below these, a t interval over members can't be trusted.
MIN_MEMBERS = 30
MIN_SUCCESSES = 10


class Arm(NamedTuple):
    """One side of an A/B test, with an entry for each member who was shown something."""

    shown: Values
    taken: Values

    @property
    def share(self) -> Interval:
        return Interval(*np.clip(ratio_estimate(self.taken, self.shown), 0, 1).tolist())

    @property
    def variance(self) -> float:
        """Of the share, by the delta method."""
        residuals = self.taken - self.share.value * self.shown
        return float(residuals.var(ddof=1) / (len(self.shown) * self.shown.mean() ** 2))


def paired_p_value(first: Values, second: Values) -> float:
    """Two-sided, by Student's paired t-test. NaN with fewer than two members."""
    differences = first - second
    if len(differences) < 2:
        return np.nan
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    if not error:
        return float(not differences.any())
    return float(2 * special.stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def lead_of(b: Arm, a: Arm) -> Interval | None:
    """B's share less A's, with Welch's interval. None when there is too little data to tell."""
    arms = (a, b)
    if min(len(arm.shown) for arm in arms) < MIN_MEMBERS:
        return None
    if sum(np.count_nonzero(arm.taken) for arm in arms) < MIN_SUCCESSES:
        return None
    lead, variance = b.share.value - a.share.value, a.variance + b.variance
    if not variance:
        return Interval(lead, lead, lead)
    freedom = variance**2 / sum(arm.variance**2 / (len(arm.shown) - 1) for arm in arms)
    margin = float(special.stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variance))
    return Interval(lead, lead - margin, lead + margin)
