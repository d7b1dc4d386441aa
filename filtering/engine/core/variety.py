"""The control from familiar to adventurous: a re-ranking of any model's best films."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Floats, Ints

POOL = 300  # how many of a member's best films to choose from
VARIED_PLACES = 60
NOVELTY_WEIGHT = 1.1
LIKENESS_WEIGHT = 1.8
LIKENESS_FADE = 0.8


def venture(scores: Floats, popularity: Ints, features: sparse.csr_array, amount: float) -> Ints:
    """A new order for one member's ranked films, as positions in that ranking.

    Each argument has a row per ranked film, best first. At `amount` 0 the order stands;
    towards 1, films that few have rated and films unlike those just above them move up.
    """
    if amount <= 0 or len(scores) < 2:
        return np.arange(len(scores))
    # The best films stand far above the rest, so it takes a firm push to change anything.
    push = amount**0.6
    fame = _standard(np.log1p(popularity))
    worth = _standard(scores) - push * NOVELTY_WEIGHT * fame
    shared = (features @ features.T).toarray()
    lengths = np.sqrt(np.maximum(shared.diagonal(), 1))
    likeness = push * LIKENESS_WEIGHT * shared / np.outer(lengths, lengths)
    crowding = np.zeros(len(scores))
    chosen = []
    for _ in range(min(VARIED_PLACES, len(scores))):
        film = int(np.argmax(worth - crowding))
        chosen.append(film)
        worth[film] = -np.inf
        crowding = LIKENESS_FADE * crowding + likeness[film]
    rest = np.argsort(-worth, kind="stable")[: len(scores) - len(chosen)]
    return np.concatenate([chosen, rest])


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(dtype=np.float64)) / (values.std() or 1)
