"""The protocols: ways to hide some ratings and ask a model to find them again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from filtering.engine.core.data import UNKNOWN_TIME, Histories, Mask, TrainingData
from filtering.engine.core.holdout import without

HELD_OUT_SHARE = 0.25
NEWCOMER_SHARE = 0.3
NEWCOMER_RATINGS = 5
UNRATED_SHARE = 0.15


@dataclass(frozen=True)
class Split:
    train: TrainingData
    held_out: Histories  # the same members as `train`; those who aren't scored have no ratings
    allowed: Mask | None = None  # the films to rank, when that is not the whole catalogue


def next_films(data: TrainingData, seed: int) -> Split:
    """Each member's latest quarter, with ties in time broken at random."""
    return _divide(data, _latest_quarter(data.histories, np.random.default_rng(seed)))


def undated(data: TrainingData, seed: int) -> Split:
    """A random quarter of each member's ratings, with every time forgotten."""
    return next_films(_forget_times(data), seed)


def newcomer(data: TrainingData, seed: int, known: int = NEWCOMER_RATINGS) -> Split:
    """Undated; some members keep only `known` ratings, and they alone are scored."""
    data = _forget_times(data)
    histories = data.histories
    rng = np.random.default_rng(seed)
    is_new = rng.random(len(histories)) < NEWCOMER_SHARE
    return _divide(data, is_new[histories.members] & (histories.places(rng) >= known))


def unrated_films(data: TrainingData, seed: int) -> Split:
    """Every rating of some of the rated films; only those films are ranked."""
    histories = data.histories
    rated = np.flatnonzero(histories.popularity)
    hidden = np.zeros(histories.n_films, dtype=bool)
    hidden[np.random.default_rng(seed).permutation(rated)[: round(UNRATED_SHARE * len(rated))]] = 1
    return replace(_divide(data, hidden[histories.films]), allowed=hidden)


PROTOCOLS: dict[str, Callable[[TrainingData, int], Split]] = {
    "next": next_films,
    "undated": undated,
    "newcomer": newcomer,
    "unrated": unrated_films,
}


def _forget_times(data: TrainingData) -> TrainingData:
    times, implicit = np.full_like(data.histories.times, UNKNOWN_TIME), data.histories.implicit
    implicit = implicit and replace(implicit, times=np.full_like(implicit.times, UNKNOWN_TIME))
    return replace(data, histories=replace(data.histories, times=times, implicit=implicit))


def _latest_quarter(histories: Histories, rng: np.random.Generator) -> Mask:
    kept = histories.counts - np.round(HELD_OUT_SHARE * histories.counts)
    return histories.places(rng) >= kept[histories.members]


def _divide(data: TrainingData, hidden: Mask) -> Split:
    return Split(
        replace(data, histories=without(data.histories, hidden)), data.histories.where(hidden)
    )
