"""The control from familiar to adventurous: a re-ranking of any model's best films."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import z_scores
from filtering.engine.core.data import Floats, Ints

VARIED_PLACES = 60
NOVELTY_WEIGHT = 1.1
SIMILARITY_WEIGHT = 1.8
SIMILARITY_DECAY = 0.8


def diversify(scores: Floats, popularity: Ints, features: sparse.csr_array, amount: float) -> Ints:
    """A new order for one member's ranked films, as positions in that ranking.

    Each argument has a row per ranked film, best first. At `amount` 0 the order stands;
    towards 1, films that few have rated and films unlike those just above them move up.
    """
    if amount <= 0 or len(scores) < 2:
        return np.arange(len(scores))
    # The best films stand far above the rest, so a small amount must already count for much.
    strength = amount**0.6
    fame = z_scores(np.log1p(popularity))
    relevance = z_scores(scores) - strength * NOVELTY_WEIGHT * fame
    shared = (features @ features.T).toarray()
    lengths = np.sqrt(np.maximum(shared.diagonal(), 1))
    similarity = strength * SIMILARITY_WEIGHT * shared / np.outer(lengths, lengths)
    redundancy = np.zeros(len(scores))
    chosen = []
    for _ in range(min(VARIED_PLACES, len(scores))):
        film = int(np.argmax(relevance - redundancy))
        chosen.append(film)
        relevance[film] = -np.inf
        redundancy = SIMILARITY_DECAY * redundancy + similarity[film]
    rest = np.argsort(-relevance, kind="stable")[: len(scores) - len(chosen)]
    return np.concatenate([chosen, rest])
