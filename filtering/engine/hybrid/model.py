"""The model behind the interface."""

from __future__ import annotations

from typing import Self

import numpy as np
from scipy.linalg import lapack

from filtering.engine.data import Content, Floats, Histories, Ints, TrainingData
from filtering.engine.model import Model, Prediction, Reason, Tuning

RIDGE = 150.0
HEAD = 6000


def _inverse(gram: Floats) -> Floats:
    if not len(gram):
        return gram
    gram[np.diag_indices_from(gram)] += RIDGE
    lower = lapack.spotri(lapack.spotrf(gram, lower=True)[0], lower=True)[0]
    return lower + np.tril(lower, -1).T


class Hybrid(Model):
    name = "hybrid"

    @classmethod
    def fit(cls, data: TrainingData, tuning: Tuning | None = None) -> Self:
        histories = data.histories
        counts = histories.popularity
        stars = histories.matrix(histories.stars / 5)
        if len(histories) < min(HEAD, histories.n_films):
            head = np.arange(histories.n_films)
            left = stars.T.toarray()
            right = _inverse(stars @ left) @ left.T
            kept = 1 - np.einsum("ij,ji->i", left, right)
            edges = {"left": left, "right": right / kept}
        else:
            head = np.sort(np.argsort(-counts, kind="stable")[:HEAD])
            stars = stars[:, head]
            inverse = _inverse((stars.T @ stars).toarray())
            edges = {"left": -inverse / inverse.diagonal()}
        mean = (histories.stars.sum() + 3.5) / (len(histories.stars) + 1)
        totals = np.bincount(histories.films, histories.stars, histories.n_films)
        means = ((totals + 5 * mean) / (counts + 5)).astype(np.float32)
        prior = (1e-3 * np.log1p(counts) * (means - 2.5)).astype(np.float32)
        return cls(edges | {"head": head, "means": means, "prior": prior})

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        return 16 * min(HEAD, len(data.histories)) * data.histories.n_films

    def score(self, histories: Histories) -> Floats:
        head = self.arrays["head"]
        scores = np.tile(self.arrays["prior"], (len(histories), 1))
        paths = histories.matrix((histories.stars - 2) / 3)[:, head] @ self.arrays["left"]
        scores[:, head] += paths @ self.arrays["right"] if "right" in self.arrays else paths
        return scores

    def predict(self, histories: Histories, members: Ints, films: Ints) -> Prediction:
        means = self.arrays["means"]
        residuals = histories.stars - means[histories.films]
        bias = np.bincount(histories.members, residuals, len(histories)) / (histories.counts + 5)
        stars = np.clip(means[films] + bias[members], 0.5, 5).astype(np.float32)
        return Prediction(stars, np.full(len(stars), 0.9, dtype=np.float32))

    def explain(self, history: Histories, films: Ints) -> list[list[Reason]]:
        count = len(history.films)
        alone = Histories.from_ratings(
            np.arange(count), history.films, history.stars, shape=(count, history.n_films)
        )
        parts = (self.score(alone) - self.arrays["prior"])[:, films]
        return [
            [
                Reason("film", int(history.films[i]), float(part[i]))
                for i in np.argsort(-part)[:3]
                if part[i] > 0
            ]
            for part in parts.T
        ]

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction] | None:
        return None
