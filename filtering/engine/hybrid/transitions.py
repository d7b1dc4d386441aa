"""Which films people watch soon after which, such as a sequel after its original."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, UNKNOWN_TIME, Floats, Histories, Ints
from filtering.engine.core.model import best
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import NeighbourConfig
from filtering.engine.hybrid.feedback import later_ratings

MOST_RATINGS = 2_000_000  # Past this, a sample of the members is counted.


def learn_transitions(
    histories: Histories, head: Ints, places: Ints, config: NeighbourConfig
) -> sparse.csr_array:
    """head × films: how often the second film soon follows the first."""
    window = config.sequence_window
    sampled = histories.members % (1 + len(histories.films) // MOST_RATINGS) == 0
    dated = histories.where(sampled & (histories.times != UNKNOWN_TIME))
    later, tied = later_ratings(dated)
    # Setting members far apart keeps any pair from spanning two of them.
    moments = later + dated.indptr[dated.members] + (window + 1) * dated.members.astype(np.int64)
    order = np.flatnonzero((tied <= config.most_tied) & (places[dated.films] != ABSENT))
    order = order[np.argsort(moments[order])]
    films, moments, size = places[dated.films[order]], moments[order], len(head)
    if not len(order):
        return sparse.csr_array((size, histories.n_films), dtype=np.float32)
    counts = np.zeros((size, size), dtype=np.float32)
    for lag in range(1, window + config.most_tied):
        gaps = moments[lag:] - moments[:-lag]
        near = np.flatnonzero((gaps > 0) & (gaps <= window))
        cells = films[near + lag] * size + films[near]
        np.add.at(counts.ravel(), cells, np.exp(floats(gaps[near]) / -config.sequence_decay))
    totals = floats(dated.popularity[head] + config.sequence_damping)
    return _strongest_shares(counts, totals, head, histories.n_films, config.kept)


def _strongest_shares(
    counts: Floats, totals: Floats, head: Ints, n_films: int, n: int
) -> sparse.csr_array:
    """head × films: the n largest of each row of head × head `counts`, as shares of its total."""
    targets, kept = best(counts, min(n, len(head)))
    indptr = np.arange(len(head) + 1, dtype=np.int32) * kept.shape[1]
    parts = ((kept / totals[:, None]).ravel(), head[targets].ravel().astype(np.int32), indptr)
    shares = sparse.csr_array(parts, shape=(len(head), n_films), dtype=np.float32)
    shares.eliminate_zeros()
    return shares
