"""The simple recommenders that a model has to beat when everyone is cut at one date."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from filtering.engine.core.data import Floats, Ints, TrainingData
from filtering.engine.core.holdout import HIT_STARS
from filtering.engine.core.model import best
from filtering.engine.hybrid.algebra import gram
from filtering.engine.hybrid.ease import ease
from filtering.evaluation.dated import Cut, Ranker

LARGEST_HEAD = 4096
RIDGES = (100, 400, 1600)
LATELY = 7 * 86_400


def plain_ease(cut: Cut, n: int) -> list[Ints]:
    """Steck's EASE on stars, among the most rated films, at each of the ridges."""
    histories = cut.train.histories
    rated = np.count_nonzero(histories.popularity)
    head = np.argsort(-histories.popularity, kind="stable")[: min(rated, LARGEST_HEAD)]
    together = gram(histories.matrix(histories.stars / 5)[:, head])
    known, lists = cut.known.matrix(cut.known.stars / 5)[:, head], []
    for ridge in RIDGES:
        scores = np.full((len(cut.known), histories.n_films), -1, dtype=np.float32)
        scores[:, head] = known @ ease(together, ridge)
        lists.append(_unrated_best(scores, cut, n))
    return lists


def most_votes(data: TrainingData) -> Floats:
    """The outside votes or, where the catalogue has none, the number of ratings."""
    votes = data.content.votes
    if votes is None or np.isnan(votes).all():
        return data.histories.popularity.astype(np.float32)
    return np.nan_to_num(votes)


def most_liked(data: TrainingData) -> Floats:
    """The likes of the site's own members or, where it has none, of everyone."""
    histories, liked = data.histories, data.histories.stars >= HIT_STARS
    if data.members.any():
        liked &= data.members[histories.members]
    return histories.where(liked).popularity + _tie_break(most_votes(data))


def most_liked_lately(data: TrainingData) -> Floats:
    histories = data.histories
    lately = histories.times >= histories.times.max(initial=0) - LATELY
    likes = histories.where(lately & (histories.stars >= HIT_STARS)).popularity
    return likes + _tie_break(most_liked(data))


def chart(data: TrainingData) -> Floats:
    """One chart for everyone, from votes, the average rating and newness."""
    content = data.content
    averages = 0 if content.average_ratings is None else np.nan_to_num(content.average_ratings)
    is_new = content.years == content.years.max(initial=0)
    return 0.6 * np.log1p(most_votes(data)) + averages + 2 * is_new


def _same_for_all(values: Callable[[TrainingData], Floats]) -> Ranker:
    def rank(cut: Cut, n: int) -> list[Ints]:
        scores = np.tile(values(cut.train).astype(np.float32), (len(cut.known), 1))
        return [_unrated_best(scores, cut, n)]

    return rank


def _unrated_best(scores: Floats, cut: Cut, n: int) -> Ints:
    scores[cut.known.members, cut.known.films] = -np.inf
    return best(scores, n).films


def _tie_break(values: Floats) -> Floats:
    return values / (values.max(initial=0) + 1)


RIVALS: dict[str, Ranker] = {
    "ease": plain_ease,
    "most-votes": _same_for_all(most_votes),
    "most-liked": _same_for_all(most_liked),
    "most-liked-lately": _same_for_all(most_liked_lately),
    "chart": _same_for_all(chart),
}
