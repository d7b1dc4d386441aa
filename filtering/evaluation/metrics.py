"""How good lists and predicted stars are.

`lists` is always members × k film positions, best first, with ABSENT in unfilled places.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, special

from filtering.engine.core.data import ABSENT, Histories, Index, Ints, Mask
from filtering.engine.core.holdout import HIT_STARS as HIT_STARS

CONFIDENCE = 0.95

Values = NDArray[np.float64]


class Interval(NamedTuple):
    """A figure and its confidence interval."""

    value: float
    low: float
    high: float


def estimate(values: ArrayLike) -> Interval:
    """The mean of independent values, with Student's interval. NaN where there are too few."""
    sample = np.asarray(values, dtype=np.float64)
    return ratio_estimate(sample, np.ones_like(sample))


def ratio_estimate(totals: Values, counts: Values) -> Interval:
    """sum(totals) / sum(counts), where each entry is one member and members are independent."""
    n = len(totals)
    if not counts.sum():
        return Interval(np.nan, np.nan, np.nan)
    value = float(totals.sum() / counts.sum())
    if n < 2:
        return Interval(value, np.nan, np.nan)
    error = np.std(totals - value * counts, ddof=1) / (counts.mean() * np.sqrt(n))
    margin = float(special.stdtrit(n - 1, (1 + CONFIDENCE) / 2) * error)
    return Interval(value, value - margin, value + margin)


def hits(lists: Ints, liked: Histories) -> Mask:
    """Which places of each member's list hold one of their `liked` films."""
    pairs = Index(liked.members.astype(np.int64) * liked.n_films + liked.films)
    listed = np.arange(len(lists))[:, None] * liked.n_films + lists
    return (pairs.positions(listed) != ABSENT) & (lists != ABSENT)


def ndcg(found: Mask, wanted: Ints) -> Values:
    """Per member, from their `hits` and how many there were to find (at least one)."""
    discounts = 1 / np.log2(np.arange(found.shape[1]) + 2)
    return found @ discounts / np.cumsum(discounts)[np.minimum(wanted, len(discounts)) - 1]


def precision(found: Mask) -> Values:
    return found.mean(axis=1)


def recall(found: Mask, wanted: Ints) -> Values:
    return found.sum(axis=1) / wanted


def f_measure(found: Mask, wanted: Ints) -> Values:
    """The harmonic mean of precision and recall."""
    return 2 * found.sum(axis=1) / (found.shape[1] + wanted)


def rmse(squared: Values, counts: Values) -> Interval:
    """From each member's total squared error and number of ratings."""
    return Interval(*np.sqrt(np.maximum(ratio_estimate(squared, counts), 0)).tolist())


def coverage(lists: Ints, n_films: int) -> float:
    """The share of the catalogue that is on somebody's list."""
    return len(np.unique(lists[lists != ABSENT])) / max(n_films, 1)


def novelty(lists: Ints, train: Histories) -> Values:
    """Per member, the mean surprise in bits: -log2 of the share of members who rated the film."""
    bits = -np.log2((train.popularity + 1) / (len(train) + 1))
    listed = lists != ABSENT
    return (bits[lists] * listed).sum(axis=1) / np.maximum(listed.sum(axis=1), 1)


def diversity(lists: Ints, features: sparse.csr_array) -> Values:
    """Per member, one less the mean cosine between the features of two films on the list."""
    sizes = features.sum(axis=1)
    unit = sparse.diags_array(1 / np.sqrt(np.maximum(sizes, 1))) @ features
    members, places = np.nonzero(lists != ABSENT)
    listed = sparse.csr_array(
        (np.ones(len(members)), (members, lists[members, places])),
        shape=(len(lists), features.shape[0]),
    )
    # The squared length of a sum of unit vectors is their number plus all their cosines.
    cosines = (listed @ unit).power(2).sum(axis=1) - listed @ (sizes > 0)
    lengths = listed.sum(axis=1)
    return 1 - cosines / np.maximum(lengths * (lengths - 1), 1)
