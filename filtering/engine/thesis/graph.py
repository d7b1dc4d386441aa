"""The graph of members, films and features, and its parts.

After Phuong, Thang and Phuong, "A Graph-Based Method for Combining Collaborative and
Content-Based Filtering" (PRICAI 2008). The formulas are reconstructed:
see docs/development/methods.md.
"""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import pack, ratio, unpack
from filtering.engine.core.data import ABSENT, Content, Floats, Histories, Ints, TrainingData
from filtering.engine.core.links import edges, feature_links, unmuted
from filtering.engine.core.method import Method, strongest, widest
from filtering.engine.core.model import Arrays, Explanation, Prediction, Tuning

DAMPING = 0.5  # α


class Graph(Method):
    name = "graph"
    ratings_share: ClassVar[float] = 0.8  # λ

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        return {
            **pack("likes", edges(data.histories, 1)),
            **pack("dislikes", edges(data.histories, -1)),
            **pack("features", data.content.features),
        }

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        block = cls.block_size(data) * widest(data)
        return super().memory_needed(data) + 16 * data.content.features.nnz + 32 * block

    @cached_property
    def likes(self) -> sparse.csr_array:
        return unpack(self.arrays, "likes")

    @cached_property
    def dislikes(self) -> sparse.csr_array:
        return unpack(self.arrays, "dislikes")

    @cached_property
    def features(self) -> sparse.csr_array:
        return unpack(self.arrays, "features")

    def rating_paths(self, histories: Histories) -> Floats:
        """Step 1: the damped paths in G+, less those in G−."""
        liked = walk(self.likes, edges(histories, 1), histories.rows)
        return liked - walk(self.dislikes, edges(histories, -1), histories.rows)

    def links(self, histories: Histories) -> sparse.csr_array:
        return feature_links(histories, self.features)

    def content_paths(self, histories: Histories) -> Floats:
        """Step 2: the paths member → feature → film."""
        return (self.features @ self.links(histories).T.toarray()).T

    def affinity(self, histories: Histories) -> Floats:
        scores = np.zeros((len(histories), histories.n_films), dtype=np.float32)
        parts = (self.rating_paths, self.content_paths)
        for paths_of, share in zip(parts, (self.ratings_share, self.content_share), strict=True):
            if share:
                paths = paths_of(histories)
                scores += paths * scale(paths, share)
        return scores

    @property
    def content_share(self) -> float:
        return 1 - self.ratings_share

    def explain(self, history: Histories, films: Ints) -> list[list[Explanation]]:
        liked = edges(history, 1).indices
        others = np.arange(self.likes.shape[0]) != history.rows[0]
        shared_fans = self.likes[:, films][others].T @ self.likes[:, liked][others]
        film_scale = DAMPING**3 * scale(self.rating_paths(history), self.ratings_share)
        links = self.links(history)
        feature_scale = links.data * scale(self.content_paths(history), self.content_share)
        by_feature = self.features[films][:, links.indices].toarray() * feature_scale
        return [
            sorted(
                strongest("film", liked, film_parts)
                + strongest("feature", links.indices, feature_parts),
                key=lambda reason: -reason.contribution,
            )
            for film_parts, feature_parts in zip(
                shared_fans.toarray() * film_scale, by_feature, strict=True
            )
        ]

    def feature_weights(self, history: Histories, features: Ints) -> Floats:
        if not self.content_share:
            return super().feature_weights(history, features)
        return self.links(history).toarray()[0, features]

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction] | None:
        if not self.content_share:
            return None
        paths = content.features @ self.links(history).toarray()[0]
        scores = paths * scale(self.content_paths(history), self.content_share)[0]
        stars = np.repeat(self.usual_stars(history), len(scores))
        return scores, self.new_film_prediction(history, stars)


class CollaborativeGraph(Graph):
    name = "graph-collaborative"
    ratings_share = 1.0


class ContentGraph(Graph):
    name = "graph-content"
    ratings_share = 0.0


class SimpleGraph(Graph):
    """No personal selection: every path member → liked film → feature → film counts."""

    name = "graph-simple"

    def links(self, histories: Histories) -> sparse.csr_array:
        return unmuted(edges(histories, 1) @ self.features, histories)


def walk(graph: sparse.csr_array, own: sparse.csr_array, rows: Ints) -> Floats:
    """αP + α³PPᵀP for some members, whose edges `own` replace their `rows` of the `graph` P."""
    start = own.T.toarray()
    reached = graph @ start
    known = np.flatnonzero(rows != ABSENT)
    reached[rows[known], known] = 0
    paths = graph.T @ reached + start * start.sum(axis=0)
    return (DAMPING * start + DAMPING**3 * paths).T


def scale(paths: Floats, share: float) -> Floats:
    """members × 1: the factor that makes each member's largest magnitude `share`."""
    return ratio(share, np.abs(paths).max(axis=1, keepdims=True, initial=0))
