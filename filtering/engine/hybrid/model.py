"""The hybrid model behind the interface that all methods share."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cache, cached_property, partial
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import pack, unpack
from filtering.engine.core.data import ABSENT, Content, Floats, Histories, Ints, Mask, TrainingData
from filtering.engine.core.model import Explanation, Model, Prediction, Ranking, Tuning, best
from filtering.engine.hybrid import similar
from filtering.engine.hybrid.config import HybridConfig
from filtering.engine.hybrid.ease import choose_head
from filtering.engine.hybrid.feedback import with_implicit
from filtering.engine.hybrid.films import WIDTH
from filtering.engine.hybrid.graph import TrainedGraph, learn_graph
from filtering.engine.hybrid.reasons import Explainer
from filtering.engine.hybrid.scoring import ReusedScorer, Scorer
from filtering.engine.hybrid.stars import predict_stars
from filtering.engine.hybrid.threads import in_parallel, thread_count
from filtering.engine.hybrid.tuning import as_table, built_in_weights, tune

# A thread scores at most this many members, or this many members × films, at once.
BLOCK_MEMBERS = 512
BLOCK_CELLS = 16_000_000


class Hybrid(Model):
    name = "hybrid"
    uses_implicit_feedback = True
    config: ClassVar[HybridConfig] = HybridConfig()  # To try other settings, subclass the model.
    _prepared: tuple[Histories, Callable[[], Scorer]] | None = None

    @classmethod
    def tune(cls, data: TrainingData) -> Tuning:
        return tune(data, cls.config)

    @classmethod
    def fit(cls, data: TrainingData, tuning: Tuning | None = None) -> Self:
        config = cls.config.weights
        table = (
            as_table(tuning["weights"], config) if tuning else built_in_weights(data, cls.config)
        )
        arrays = learn_graph(data, cls.config)
        features = similar.feature_vectors(data.content, arrays["kinds"], cls.config.similar)
        plots = {} if data.content.plots is None else {"plots": data.content.plots}
        return cls({**arrays, **pack("tfidf", features), **plots, "weights": table})

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        histories = with_implicit(data.histories, cls.config.feedback)
        features = data.content.features
        ease = 16 * len(choose_head(histories.popularity, cls.config.neighbours)[0]) ** 2
        ratings = 56 * len(histories.films) + 1200 * len(histories)
        films = 16 * WIDTH * histories.n_films + 80 * features.nnz + 64 * features.shape[1]
        guessing = 6000 * histories.n_films
        cells = min(BLOCK_CELLS, len(histories) * histories.n_films)
        return ease + ratings + films + guessing + thread_count() * 6 * cells

    @cached_property
    def graph(self) -> TrainedGraph:
        return TrainedGraph(self.arrays, self.config)

    def prepared_for(self, histories: Histories) -> Self:
        """A copy that works out their profiles and scores only once."""
        make = partial(ReusedScorer, self.graph, histories, self.graph.arrays["weights"])
        prepared = copy(self)
        prepared._prepared = histories, cache(make)
        return prepared

    def scorer(self, histories: Histories) -> Scorer:
        if self._prepared and histories is self._prepared[0]:
            return self._prepared[1]()
        return Scorer(self.graph, histories, self.graph.arrays["weights"])

    def score(self, histories: Histories) -> Floats:
        scores = np.empty((len(histories), histories.n_films), dtype=np.float32)

        def fill(rows: Ints) -> None:
            scores[rows] = self.scorer(histories.take(rows)).scores()

        in_parallel(fill, _blocks(histories))
        return scores

    def top(self, histories: Histories, n: int, allowed: Mask | None = None) -> Ranking:
        films = np.empty((len(histories), n), dtype=np.int32)
        scores = np.empty((len(histories), n), dtype=np.float32)

        def fill(rows: Ints) -> None:
            unrated = self.scorer(histories.take(rows)).unrated_scores(allowed)
            films[rows], scores[rows] = best(unrated, n)

        in_parallel(fill, _blocks(histories))
        return Ranking(films, scores)

    def predict(self, histories: Histories, members: Ints, films: Ints) -> Prediction:
        stars, spread = np.empty((2, len(films)), dtype=np.float32)
        order = np.argsort(members, kind="stable")
        asking, starts = np.unique(np.asarray(members)[order], return_index=True)
        for member, pairs in zip(asking, np.split(order, starts)[1:], strict=True):
            own = slice(histories.indptr[member], histories.indptr[member + 1])
            asked = np.asarray(films)[pairs]
            stars[pairs], spread[pairs] = predict_stars(
                self.graph,
                histories.films[own],
                histories.stars[own],
                self.graph.films.take(asked),
                asked,
            )
        return Prediction(stars, spread)

    def explain(self, history: Histories, films: Ints) -> list[list[Explanation]]:
        return self._explainer(history).explain(self.graph.films.take(films), films)

    def feature_weights(self, history: Histories, features: Ints) -> Floats:
        return self.scorer(history).feature_weights()[features]

    def similarity(self, films: Ints) -> Floats | None:
        return similar.similarity(self.graph, self._tfidf, films)

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction]:
        films, absent = self.graph.describe(content), np.full(len(content.years), ABSENT)
        scores = self.scorer(history).by_facts(films.vectors, films.links.T.tocsr())[0]
        return scores, predict_stars(self.graph, history.films, history.stars, films, absent)

    def explain_new(self, history: Histories, content: Content) -> list[list[Explanation]]:
        films, absent = self.graph.describe(content), np.full(len(content.years), ABSENT)
        return self._explainer(history).explain(films, absent)

    def _explainer(self, history: Histories) -> Explainer:
        likeness = partial(similar.likeness, self.graph, self._tfidf)
        return Explainer(self.scorer(history), history, likeness)

    @cached_property
    def _tfidf(self) -> sparse.csr_array:
        return unpack(self.graph.arrays, "tfidf")


def _blocks(histories: Histories) -> list[Ints]:
    size = max(1, min(BLOCK_MEMBERS, BLOCK_CELLS // max(histories.n_films, 1)))
    count = -(-len(histories) // size)
    rows = np.arange(len(histories))
    # An even number of equal blocks keeps two cores busy to the end.
    return np.array_split(rows, count + count % 2) if count > 1 else [rows] * count
