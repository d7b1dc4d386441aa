"""Content alone: the cosine between a film's TF-IDF vector and the mean of a member's likes."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import pack, ratio, unpack
from filtering.engine.core.data import Content, Floats, Histories, Ints, TrainingData
from filtering.engine.core.links import edges, unmuted
from filtering.engine.core.method import Method, strongest, widest
from filtering.engine.core.model import Arrays, Explanation, Prediction, Tuning

STAR_DAMPING = 1.0  # as if one more film, just like this one, had the member's mean rating


class Tfidf(Method):
    name = "tfidf"

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        idf = inverse_frequency(data.content.features)
        return {"idf": idf, **pack("vectors", tfidf_vectors(data.content.features, idf))}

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

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction]:
        vectors = tfidf_vectors(content.features, self.arrays["idf"])
        stars = self.content_stars(history, vectors)[0]
        return vectors @ self.profiles(history)[0], self.new_film_prediction(history, stars)


def inverse_frequency(features: sparse.csr_array) -> Floats:
    """log(films / films with the feature), and 0 for a feature that no film has."""
    return np.log(np.maximum(ratio(features.shape[0], features.sum(axis=0)), 1))


def tfidf_vectors(features: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """films × features, each row of unit length or empty."""
    return unit_rows(sparse.csr_array(features.multiply(idf[None, :])))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return sparse.csr_array(matrix.multiply(ratio(1, lengths)[:, None]))
