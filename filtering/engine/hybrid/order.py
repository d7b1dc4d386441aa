"""What the times of ratings say: which film follows which, and what was in vogue when."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.arrays import blocks
from filtering.engine.core.data import UNKNOWN_TIME, Floats, Histories
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.head import to_tiles
from filtering.engine.hybrid.members import Timeline, highest

REACH = 24  # places in a history
FADE = 10.0
PERIODS = 128
PERIOD_BLUR = 6.0


def learn_order(histories: Histories, head: int) -> Arrays:
    """Nothing, if no member's ratings have an order."""
    latest = highest(histories, histories.times)
    earlier = (histories.times != latest[histories.members]) & (histories.times != UNKNOWN_TIME)
    ordered = np.flatnonzero(highest(histories, earlier))
    if not len(ordered):
        return {}
    known = histories.times[histories.times != UNKNOWN_TIME]
    sample = known[:: 1 + len(known) // 500_000]
    periods = np.quantile(sample, np.arange(1, PERIODS) / PERIODS, method="lower")
    # The last row and column collect the pairs that involve the tail.
    follows = np.zeros((head + 1, head + 1), dtype=np.float32)
    by_period = np.zeros((PERIODS, head + 1), dtype=np.float32)
    for rows in blocks(len(ordered), 64 * len(known) // len(ordered)):
        block = histories.take(ordered[rows])
        block = block.where(block.times != UNKNOWN_TIME)
        _count_pairs(block, follows)
        cells = np.searchsorted(periods, block.times) * (head + 1) + np.minimum(block.films, head)
        np.add.at(by_period.ravel(), cells, floats(block.counts[block.members] ** -0.25 * 3))
    follows = follows[:head, :head]
    scale = floats(1 / (histories.popularity[:head, None] + 10))
    return {
        "after": to_tiles(follows * scale),
        "before": to_tiles(follows.T * scale),
        "periods": periods,
        "vogue": _vogue(by_period[:, :head]),
    }


def _count_pairs(histories: Histories, follows: Floats) -> None:
    """Add to follows[a, b] for each member who rated b soon after a."""
    timeline = Timeline(histories)
    films = np.minimum(histories.films[timeline.order], len(follows) - 1)
    rows = films * len(follows)
    # Setting members far apart keeps any pair from spanning two of them.
    apart = histories.members * REACH
    starts, ends = floats(timeline.starts + apart), floats(timeline.ends + apart)
    middles = (starts + ends) / 2
    for lag in range(1, REACH):
        gaps = middles[lag:] - middles[:-lag]
        # Ratings with one time are in or out of reach together, and count half in each direction.
        near = ends[lag:] - starts[:-lag] <= REACH
        tied = np.flatnonzero(near & (gaps == 0))
        weights = np.exp(gaps / -FADE) * near
        weights[tied] = 0.5
        np.add.at(follows.ravel(), rows[lag:] + films[:-lag], weights)
        np.add.at(follows.ravel(), rows[tied] + films[tied + lag], np.float32(0.5))


def _vogue(by_period: Floats) -> Floats:
    """periods × head: the log of how much more than usual each film was rated around then."""
    steps = np.arange(PERIODS)
    nearby = floats(np.exp(-np.abs(steps[:, None] - steps) / PERIOD_BLUR)) @ by_period
    usual = nearby.sum(axis=1, keepdims=True) * by_period.sum(axis=0) / (by_period.sum() + 1e-9)
    return np.log((nearby + 1) / (usual + 1))
