"""Learn the signals' weights by a listwise softmax loss, with Newton's method."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from filtering.engine.core.data import Floats, Mask
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import Penalty


class Candidates(NamedTuple):
    values: Floats  # members × candidates × signals
    hits: Floats  # members × candidates: how much each hit counts, and 0 for the others
    usable: Mask  # members × candidates
    blend: Floats  # members × lengths


def fit_weights(
    parts: Sequence[Candidates],
    prior: Floats,
    penalty: Penalty,
    *,
    floors: Floats,
    free: Mask,
    rank_discount: float,
    start: Floats | None = None,
    steps: int = 4,
) -> Floats:
    """The weights, as signals × lengths, drawn towards `prior`.

    `floors` says how low each weight may go, and `free` says which signals' weights may move.
    """
    lengths = prior.shape[1]
    variances = np.mean([part.values.var(axis=1).mean(axis=0) for part in parts], axis=0)
    differences = np.diff(np.eye(lengths), axis=0)
    coupling = penalty.strength * np.eye(lengths) + penalty.smoothing * differences.T @ differences
    precision = np.kron(np.diag(variances + 1e-3), coupling)
    weights = (prior if start is None else start).astype(np.float64).ravel()
    hits = sum(part.hits.sum() for part in parts)
    for _ in range(steps):
        found = [
            _derivatives(floats(weights).reshape(prior.shape), part, rank_discount)
            for part in parts
        ]
        gradient = sum(first for first, _ in found) + precision @ (weights - prior.ravel())
        hessian = sum(second for _, second in found) + precision
        least = floors.ravel() - weights
        step = _bounded_step(gradient, hessian, least, np.repeat(free, lengths))
        # Far from the optimum a whole step overshoots, so it may move the scores by about 1.
        weights += step / max(1, np.sqrt(step @ hessian @ step / (hits + 1)))
    return floats(weights).reshape(prior.shape)


def _derivatives(
    table: Floats, examples: Candidates, rank_discount: float
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradient and Hessian."""
    values, hits, usable, blend = examples
    scores = np.where(usable, (values @ (blend @ table.T)[:, :, None])[..., 0], -1e9)
    # As in nDCG, the top of the list counts for most.
    ranks = np.argsort(np.argsort(-scores, axis=1), axis=1)
    discounts = floats(1 / (1 + ranks / (rank_discount * scores.shape[1])))
    hits = hits * discounts * (hits.sum() / ((hits * discounts).sum() + 1e-9))
    softmax = discounts * np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30))
    softmax /= softmax.sum(axis=1, keepdims=True)
    centred = values - softmax[:, None] @ values
    gradients = -(hits[:, None] @ centred)[:, 0]
    centred *= np.sqrt(softmax * hits.sum(axis=1, keepdims=True))[..., None]
    hessians = (centred.transpose(0, 2, 1) @ centred).reshape(len(values), -1)
    pairs = (blend[:, :, None] * blend[:, None]).reshape(len(values), -1)
    signals, lengths = table.shape
    hessian = (hessians.T @ pairs).reshape(signals, signals, lengths, lengths).transpose(0, 2, 1, 3)
    return (gradients.T @ blend).ravel(), hessian.reshape(table.size, table.size)


def _bounded_step(
    gradient: np.ndarray, hessian: np.ndarray, least: np.ndarray, free: Mask
) -> np.ndarray:
    """Newton's step, holding at its bound each weight that would go past it."""
    step, free = np.zeros_like(gradient), free.copy()
    while True:
        pull = gradient[free] + hessian[np.ix_(free, ~free)] @ step[~free]
        step[free] = -np.linalg.solve(hessian[np.ix_(free, free)], pull)
        past = free & (step < least)
        if not past.any():
            return step
        step[past] = least[past]
        free &= ~past
