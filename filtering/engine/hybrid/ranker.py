"""Fit the mix: logistic regression that cares most about the top of each member's list."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from filtering.engine.core.data import Floats, Mask
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.mix import FIXED, LENGTHS, LOWEST, ORDERED
from filtering.engine.hybrid.threads import in_parallel

STEPS = 4
HALF_WEIGHT_RANK = 30
PRIOR = 60.0  # how firmly weights stay at their starting values, in hits


class Examples(NamedTuple):
    values: Floats  # members × candidates × signals
    hits: Floats  # members × candidates, 0 or 1
    usable: Mask  # members × candidates
    cases: Floats  # members × cases


def fit_weights(parts: list[Examples], signals: list[str], start: Floats) -> Floats:
    """Newton's method from `start`, which like the result is signals × cases."""
    lowest = np.repeat([LOWEST.get(signal, -np.inf) for signal in signals], start.shape[1])
    free = np.ones(start.shape, dtype=bool)
    free[np.isin(signals, list(FIXED))] = False
    free[np.isin(signals, list(ORDERED)), : len(LENGTHS)] = False
    spread = np.mean([part.values.var(axis=1).mean(axis=0) for part in parts], axis=0)
    prior = np.repeat(PRIOR * (spread + 1e-6), start.shape[1])
    weights = start.astype(np.float64).ravel()
    for _ in range(STEPS):
        table = floats(weights).reshape(start.shape)
        slopes = in_parallel(partial(_slopes, table), parts)
        gradient = sum(slope for slope, _ in slopes) + prior * (weights - start.ravel())
        curvature = sum(curve for _, curve in slopes) + np.diag(prior)
        weights += _bounded_step(gradient, curvature, lowest - weights, free.ravel())
    return floats(weights).reshape(start.shape)


def _slopes(table: Floats, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    """The loss's gradient and Hessian, with each member's own rate of hits taken out."""
    values, hits, usable, cases = examples
    scores = (values @ (cases @ table.T)[:, :, None])[..., 0]
    ranks = np.argsort(np.argsort(-scores, axis=1), axis=1)
    mixed = np.any(hits, axis=1, keepdims=True) & np.any(hits < usable, axis=1, keepdims=True)
    # nDCG counts each member once, however many hits they have.
    say = 1.5 * mixed / np.sqrt(hits.sum(axis=1, keepdims=True) + 0.5)
    care = floats(usable * say / (1 + ranks / HALF_WEIGHT_RANK))
    scores -= scores.mean(axis=1, keepdims=True) + 3
    for _ in range(8):
        chances = 1 / (1 + np.exp(np.clip(-scores, -20, 20)))
        errors, certainty = care * (chances - hits), care * chances * (1 - chances)
        total = certainty.sum(axis=1, keepdims=True) + 1e-9
        scores -= np.clip(errors.sum(axis=1, keepdims=True) / total, -1.5, 1.5)
    centred = values - (certainty / total)[:, None] @ values
    gradients = (errors[:, None] @ centred)[:, 0]
    centred *= np.sqrt(certainty)[..., None]
    hessians = (centred.transpose(0, 2, 1) @ centred).reshape(len(values), -1)
    pairs = (cases[:, :, None] * cases[:, None]).reshape(len(values), -1)
    signals, n_cases = table.shape
    hessian = (hessians.T @ pairs).reshape(signals, signals, n_cases, n_cases).transpose(0, 2, 1, 3)
    return (gradients.T @ cases).ravel(), hessian.reshape(table.size, table.size)


def _bounded_step(
    gradient: np.ndarray, curvature: np.ndarray, least: np.ndarray, free: Mask
) -> np.ndarray:
    """Newton's step, holding at its bound each weight that would go past it."""
    step, free = np.zeros_like(gradient), free.copy()
    while True:
        pull = gradient[free] + curvature[np.ix_(free, ~free)] @ step[~free]
        step[free] = -np.linalg.solve(curvature[np.ix_(free, free)], pull)
        past = free & (step < least)
        if not past.any():
            return step
        step[past] = least[past]
        free &= ~past
