"""How the model reads a history: what each rating or action counts for, and how recent it is."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import ABSENT, Action, Floats, Histories, Index, Ints
from filtering.engine.hybrid.algebra import floats
from movierec.ratings.likes import LIKED_STARS

DAY = 86_400
YEAR = 365.25 * DAY
PIVOT_STARS = 2.0  # Only a film with more stars than this draws other films up.
# A film without a rating counts as PIVOT_STARS plus these, within IMPLIED_RANGE.
ACTION_STARS = {
    Action.VIEWING: 1.25,
    Action.SEEN: 1.0,
    Action.WATCHLIST: 0.25,
    Action.HEART: 2.0,
    Action.PRAISE: 0.75,
    Action.CRITICISM: -1.5,
}
IMPLIED_RANGE = (1.5, 4.5)
HEART_BONUS = 0.5


def with_implicit(histories: Histories) -> Histories:
    """The ratings, and the stars that members' actions imply for the films they have not rated."""
    actions, n_films = histories.implicit, np.int64(histories.n_films)
    if actions is None or not len(actions.films):
        return histories
    rated = Index(histories.members * n_films + histories.films)
    ratings = rated.positions(actions.members * n_films + actions.films)
    # Stars overrule every action except a heart, which makes a like of any rating.
    given, hearted = histories.stars.copy(), ratings[actions.actions == Action.HEART]
    hearted = hearted[hearted != ABSENT]
    given[hearted] = np.clip(given[hearted] + HEART_BONUS, LIKED_STARS, 5)
    actions = actions.where(ratings == ABSENT)
    pairs, pair_of = np.unique(actions.members * n_films + actions.films, return_inverse=True)
    added = floats([ACTION_STARS[action] for action in Action])[actions.actions]
    stars = np.clip(PIVOT_STARS + np.bincount(pair_of, added, len(pairs)), *IMPLIED_RANGE)
    times = np.zeros(len(pairs), dtype=np.int64)
    np.maximum.at(times, pair_of, actions.times)
    return Histories.from_ratings(
        np.append(histories.members, pairs // n_films),
        np.append(histories.films, pairs % n_films),
        np.append(given, stars),
        np.append(histories.times, times),
        shape=(len(histories), histories.n_films),
    )


def preference(stars: Floats) -> Floats:
    """How strongly a film ties a member to others like it: 0 at two stars, and 1 at four."""
    return np.sqrt(np.maximum(stars - PIVOT_STARS, 0) / 2)


def dislike(stars: Floats) -> Floats:
    """0 from two and a half stars up, and 1 at one star."""
    return np.maximum(2.5 - stars, 0) / 1.5


def totals(histories: Histories, values: Floats) -> Floats:
    """The sum, for each member, of one value per rating."""
    return _by_member(np.add, histories, floats(values))


def latest_times(histories: Histories) -> Ints:
    """The time of each member's latest rating, or UNKNOWN_TIME."""
    return _by_member(np.maximum, histories, histories.times)


def later_ratings(histories: Histories) -> tuple[Ints, Ints]:
    """For each rating: how many its member gave later, and how many they gave at the same time."""
    latest = np.int64(histories.times.max(initial=0))
    span = latest - histories.times.min(initial=0) + 1
    keys = histories.members * span + (latest - histories.times)
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sizes = np.diff(starts, append=len(keys))
    later, tied = np.empty((2, len(keys)), dtype=np.int32)
    later[order] = np.repeat(starts - histories.indptr[histories.members[starts]], sizes)
    tied[order] = np.repeat(sizes, sizes)
    return later, tied


def rank_decay(later: Ints, tied: Ints, films: float) -> Floats:
    """exp(−later ratings / films). Ratings with one time share the average over their places."""
    spans = floats(tied) / films
    shares = np.expm1(-spans) / (spans * np.float32(films * np.expm1(-1 / films)))
    return np.exp(-np.minimum(floats(later) / films, 30)) * shares


def _by_member(operation: np.ufunc, histories: Histories, values: np.ndarray) -> np.ndarray:
    result = np.zeros(len(histories), dtype=values.dtype)
    active = histories.counts > 0
    result[active] = operation.reduceat(values, histories.indptr[:-1][active])
    return result
