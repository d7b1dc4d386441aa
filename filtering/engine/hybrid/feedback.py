"""How the model reads a history: what each rating or action counts for, and how recent it is."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import ABSENT, Action, Floats, Histories, Index, Ints
from filtering.engine.core.method import HIGHEST
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import FeedbackConfig
from movierec.ratings.likes import LIKED_STARS, LOVED_STARS

DAY = 86_400
YEAR = 365.25 * DAY


def with_implicit(histories: Histories, config: FeedbackConfig) -> Histories:
    """The ratings, and the stars that members' actions imply for the films they have not rated."""
    actions, n_films = histories.implicit, np.int64(histories.n_films)
    if actions is None or not len(actions.films):
        return histories
    rated = Index(histories.members * n_films + histories.films)
    ratings = rated.positions(actions.members * n_films + actions.films)
    # Stars overrule every action except a heart, which makes a like of any rating.
    given, hearted = histories.stars.copy(), ratings[actions.actions == Action.HEART]
    hearted = hearted[hearted != ABSENT]
    given[hearted] = np.clip(given[hearted] + config.heart_bonus, LIKED_STARS, HIGHEST)
    actions = actions.where(ratings == ABSENT)
    pairs, pair_of = np.unique(actions.members * n_films + actions.films, return_inverse=True)
    added = floats([config.action_stars[action] for action in Action])[actions.actions]
    stars = config.pivot_stars + np.bincount(pair_of, added, len(pairs))
    times = np.zeros(len(pairs), dtype=np.int64)
    np.maximum.at(times, pair_of, actions.times)
    return Histories.from_ratings(
        np.append(histories.members, pairs // n_films),
        np.append(histories.films, pairs % n_films),
        np.append(given, np.clip(stars, *config.implied_range)),
        np.append(histories.times, times),
        shape=(len(histories), histories.n_films),
    )


def preference(stars: Floats, pivot: float) -> Floats:
    """How strongly a film ties a member to others like it: 0 at the pivot, and 1 if loved."""
    return np.sqrt(np.maximum(stars - pivot, 0) / (LOVED_STARS - pivot))


def dislike(stars: Floats, pivot: float) -> Floats:
    """0 from half a star above the pivot, and 1 at one star."""
    return np.maximum(pivot + 0.5 - stars, 0) / (pivot - 0.5)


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
