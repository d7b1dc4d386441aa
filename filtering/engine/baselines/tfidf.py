"""Content alone: the cosine between a film's TF-IDF vector and the mean of a member's likes."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import pack, unpack
from filtering.engine.core.data import Content, Floats, Histories, Ints, TrainingData
from filtering.engine.core.links import edges, unmuted
from filtering.engine.core.method import Method, strongest, widest
from filtering.engine.core.model import Arrays, Explanation, Prediction, Tuning
from filtering.engine.core.tfidf import inverse_frequency, tfidf, unit_rows

STAR_DAMPING = 1.0  # as if one more film, just like this one, had the member's mean rating


class Tfidf(Method):
    name = "tfidf"

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        idf = inverse_frequency(data.content.features)
        return {"idf": idf, **pack("vectors", tfidf(data.content.features, idf))}

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        block = cls.block_size(data) * widest(data)
        return super().memory_needed(data) + 32 * data.content.features.nnz + 16 * block

    @cached_property
    def vectors(self) -> sparse.csr_array:
        return unpack(self.arrays, "vectors")

    def profiles(self, histories: Histories) -> Floats:
        """members × features, of unit length."""
        return unit_rows(unmuted(edges(histories, 1) @ self.vectors, histories)).toarray()

    def affinity(self, histories: Histories) -> Floats:
        return (self.vectors @ self.profiles(histories).T).T

    def content_stars(self, histories: Histories, vectors: sparse.csr_array) -> Floats:
        """members × vectors: the member's ratings, weighted by each rated film's cosine."""
        means = self.mean_stars(histories)
        shifts, weights = (
            (vectors @ unmuted(histories.matrix(values) @ self.vectors, histories).T.toarray()).T
            for values in (
                histories.stars - means[histories.members],
                np.ones_like(histories.stars),
            )
        )
        return means[:, None] + shifts / (weights + STAR_DAMPING)

    def stars_at(self, histories: Histories, members: Ints, films: Ints) -> Floats:
        return self.content_stars(histories, self.vectors)[members, films]

    def explain(self, history: Histories, films: Ints) -> list[list[Explanation]]:
        parts = sparse.csr_array(self.vectors[films].multiply(self.profiles(history)))
        rows = (parts[[row]] for row in range(len(films)))
        return [strongest("feature", row.indices, row.data) for row in rows]

    def feature_weights(self, history: Histories, features: Ints) -> Floats:
        return self.profiles(history)[0, features]

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction]:
        vectors = tfidf(content.features, self.arrays["idf"])
        stars = self.content_stars(history, vectors)[0]
        return vectors @ self.profiles(history)[0], self.new_film_prediction(history, stars)
