"""How the model reads histories: what each rating counts for, and how recent it is."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Floats, Histories, Ints, Mask
from filtering.engine.hybrid.algebra import floats

DISLIKE = 2.0  # and below
LIKE = 4.0  # and above
# A first few ratings are favourites from memory, so order starts to count between these lengths.
ORDER_FROM = (5, 12)
FULL_ORDER = 3  # steps in time, after which a history counts as wholly ordered


def renumber(histories: Histories, numbers: Ints) -> Histories:
    """The same ratings under the model's film numbers, which are not ascending within a member."""
    return replace(histories, films=numbers[histories.films])


def totals(histories: Histories, values: Floats) -> Floats:
    """The sum, for each member, of one value per rating."""
    return _reduce(np.add, histories, floats(values))


def highest(histories: Histories, values: np.ndarray) -> np.ndarray:
    """Each member's largest value, or 0."""
    return _reduce(np.maximum, histories, values)


def has_order(histories: Histories) -> Mask:
    """Which members have ratings with more than one time."""
    return highest(histories, histories.times) > -highest(histories, -histories.times)


def first_columns(histories: Histories, values: Floats, width: int) -> sparse.csr_array:
    """members × the `width` most rated films, without zeros."""
    keep = np.flatnonzero((histories.films < width) & (values != 0))
    indptr = np.searchsorted(keep, histories.indptr).astype(np.int32)
    parts = (floats(values[keep]), histories.films[keep], indptr)
    return sparse.csr_array(parts, shape=(len(histories), width))


def interest(stars: Floats) -> Floats:
    """How strongly a rating ties a member to a film, up to 1."""
    return floats((stars / 5) ** 1.25)


def liking(stars: Floats) -> Floats:
    """0 for a dislike, rising to 1 at five stars."""
    return np.maximum(stars - DISLIKE, 0) / (5 - DISLIKE)


class Timeline:
    """Each history from its latest rating back. Ratings with one time share a span of places."""

    def __init__(self, histories: Histories) -> None:
        members = histories.members
        latest = np.int64(histories.times.max(initial=0))
        span = latest - histories.times.min(initial=0) + 1
        keys = members * span + (latest - histories.times)
        self.order = np.argsort(keys, kind="stable")
        opens = np.diff(keys[self.order], prepend=-1) != 0
        bounds = np.append(np.flatnonzero(opens), len(keys))
        moment = np.cumsum(opens) - 1
        # For each rating, in `order`: where its span starts and ends among all the ratings.
        self.starts, self.ends = bounds[moment], bounds[moment + 1]
        self.moments = totals(histories, opens)
        self._first = histories.indptr[members]

    def fading(self, films: float) -> Floats:
        """exp(−later ratings / films) for each rating, averaged over the places of its span."""
        later, tied = floats(self.starts - self._first), floats(self.ends - self.starts)
        faded = np.exp(-np.minimum(later / films, 50))
        weights = np.empty(len(later), dtype=np.float32)
        weights[self.order] = faded * np.expm1(-tied / films) / (tied * float(np.expm1(-1 / films)))
        return weights


class Members:
    """A block of members, under the model's film numbers.

    Only `kept` ratings draw films up. A dislike is in no count and takes no place in the order,
    so that all it can do is push films down.
    """

    def __init__(self, histories: Histories, numbers: Ints) -> None:
        self.rated = renumber(histories, numbers)
        self.is_kept = self.rated.stars > DISLIKE
        self.kept = self.rated.where(self.is_kept)
        self.disliked = self.rated.where(~self.is_kept)
        self.weights = interest(self.kept.stars)
        self.weight = totals(self.kept, self.weights)

    def __len__(self) -> int:
        return len(self.rated)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.kept)

    @cached_property
    def orderliness(self) -> Floats:
        """0 for a member with few ratings, or whose ratings all have one time, up to 1."""
        by_length = floats(np.interp(self.kept.counts, ORDER_FROM, (0, 1)))
        return by_length * np.clip((self.timeline.moments - 1) / FULL_ORDER, 0, 1)


def _reduce(operation: np.ufunc, histories: Histories, values: np.ndarray) -> np.ndarray:
    result = np.zeros(len(histories), dtype=values.dtype)
    active = histories.counts > 0
    result[active] = operation.reduceat(values, histories.indptr[:-1][active])
    return result
