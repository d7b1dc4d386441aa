"""A restricted Boltzmann machine over ratings (Salakhutdinov, Mnih and Hinton, 2007).

Each film is a softmax unit over five star levels, and only the films that a member rated take
part in their updates.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from filtering.engine.core.data import Floats, Histories

LEVELS = np.arange(1, 6, dtype=np.float32)
HIDDEN = 22
BATCH = 100
EPOCHS = 20
MIN_UPDATES = 200  # a small site is one batch, and would learn nothing in 20 steps
RATE = 0.2
DECAY = 0.01
STEP_DAMPING = 10  # a film that few of a batch rated takes a shorter step
PRIOR_RATINGS = 5


class Rbm(NamedTuple):
    weights: Floats  # films × levels × hidden
    level_bias: Floats  # films × levels
    hidden_bias: Floats  # (hidden,)

    def hidden(self, visible: sparse.csr_array) -> Floats:
        """members × hidden: the chance that each unit is on."""
        return special.expit(visible @ self.weights.reshape(-1, HIDDEN) + self.hidden_bias)

    def stars(self, histories: Histories) -> Floats:
        """members × films: the filled-in rating matrix."""
        hidden = self.hidden(visible_units(histories, levels_of(histories.stars)))
        logits = np.stack([hidden @ self.weights[:, level].T for level in range(len(LEVELS))])
        logits += self.level_bias.T[:, None, :]
        return np.tensordot(LEVELS, special.softmax(logits, axis=0), axes=1)

    def update(self, batch: Histories, rng: np.random.Generator) -> None:
        """One step of contrastive divergence."""
        seen = levels_of(batch.stars)
        visible = visible_units(batch, seen)
        hidden = self.hidden(visible)
        sample = (rng.random(hidden.shape) < hidden).astype(np.float32)
        logits = np.einsum("nlh,nh->nl", self.weights[batch.films], sample[batch.members])
        dreamt = special.softmax(logits + self.level_bias[batch.films], axis=1)
        dreamt_visible = visible_units(batch, dreamt)
        dreamt_hidden = self.hidden(dreamt_visible)

        films = np.flatnonzero(batch.popularity)
        raters = batch.popularity[films, None].astype(np.float32)
        steps = RATE / (raters + STEP_DAMPING)
        gradient = visible.T @ hidden - dreamt_visible.T @ dreamt_hidden
        gradient = gradient.reshape(self.weights.shape)[films]
        gradient -= DECAY * (raters + STEP_DAMPING)[..., None] * self.weights[films]
        self.weights[films] += steps[..., None] * gradient
        surplus = visible.sum(axis=0) - dreamt_visible.sum(axis=0)
        self.level_bias[films] += steps * surplus.reshape(self.level_bias.shape)[films]
        self.hidden_bias[:] += RATE * (hidden - dreamt_hidden).mean(axis=0)


def train(histories: Histories) -> Rbm:
    rng = np.random.default_rng(0)
    shape = (histories.n_films, len(LEVELS))
    counts = visible_units(histories, levels_of(histories.stars)).sum(axis=0).reshape(shape)
    overall = counts.sum(axis=0) + 1
    counts += PRIOR_RATINGS * overall / overall.sum()
    rbm = Rbm(
        weights=rng.normal(0, 0.01, (*shape, HIDDEN)).astype(np.float32),
        level_bias=np.log(counts / counts.sum(axis=1, keepdims=True)),
        hidden_bias=np.zeros(HIDDEN, dtype=np.float32),
    )
    raters = np.flatnonzero(histories.counts)
    batches = -(-len(raters) // BATCH)
    for _ in range(max(EPOCHS, MIN_UPDATES // batches) if batches else 0):
        for members in np.array_split(rng.permutation(raters), batches):
            rbm.update(histories.take(members), rng)
    return rbm


def levels_of(stars: Floats) -> Floats:
    """ratings × levels. A half star is shared between the levels on either side."""
    return np.maximum(1 - np.abs(np.maximum(stars, 1)[:, None] - LEVELS), 0)


def visible_units(histories: Histories, levels: Floats) -> sparse.csr_array:
    """members × (films · levels)."""
    width = len(LEVELS)
    columns = histories.films[:, None] * width + np.arange(width, dtype=np.int32)
    return sparse.csr_array(
        (levels.ravel(), columns.ravel(), histories.indptr * width),
        shape=(len(histories), histories.n_films * width),
    )
