"""The model behind the interface. Films come and go here as positions in the training data."""

from __future__ import annotations

from functools import cached_property
from typing import Self

import numpy as np

from filtering.engine.core.data import ABSENT, Content, Floats, Histories, Ints, Mask, TrainingData
from filtering.engine.core.model import Model, Prediction, Ranking, Reason, Tuning
from filtering.engine.hybrid import reasons
from filtering.engine.hybrid.content import Description
from filtering.engine.hybrid.graph import Graph, learn_graph
from filtering.engine.hybrid.head import head_size
from filtering.engine.hybrid.members import has_order
from filtering.engine.hybrid.mix import final_mix
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.stars import predict_stars
from filtering.engine.hybrid.threads import in_parallel, thread_count
from filtering.engine.hybrid.traits import WIDTH, unrated_traits
from filtering.engine.hybrid.tuning import tune

BLOCK = 512  # members scored at once


class Hybrid(Model):
    name = "hybrid"

    @classmethod
    def tune(cls, data: TrainingData) -> Tuning:
        return tune(data)

    @classmethod
    def fit(cls, data: TrainingData, tuning: Tuning | None = None) -> Self:
        tuning = tuning or {}
        arrays = learn_graph(data, tuning.get("ridge", 1.0))
        return cls({**arrays, "mix": final_mix(tuning.get("mix", {}))})

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        histories, features = data.histories, data.content.features
        head = head_size(np.sort(histories.popularity)[::-1])
        edges = 32 * head**2
        ratings = 56 * len(histories.films) + 1200 * len(histories)
        films = 24 * WIDTH * histories.n_films + 64 * features.nnz + 1400 * features.shape[1]
        return edges + ratings + films + thread_count() * 2**26

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.arrays)

    def score(self, histories: Histories) -> Floats:
        scores = np.empty((len(histories), histories.n_films), dtype=np.float32)

        def fill(rows: Ints) -> None:
            by_number = Scorer(self.graph, histories.take(rows)).everything()
            scores[rows] = by_number.take(self.graph.numbers, axis=1)

        in_parallel(fill, _blocks(histories))
        return scores

    def top(self, histories: Histories, n: int, allowed: Mask | None = None) -> Ranking:
        films = np.empty((len(histories), n), dtype=np.int32)
        scores = np.empty((len(histories), n), dtype=np.float32)
        by_number = None if allowed is None else allowed[self.graph.films]

        def fill(rows: Ints) -> None:
            numbers, scores[rows] = Scorer(self.graph, histories.take(rows)).top(n, by_number)
            listed = numbers != ABSENT
            numbers[listed] = self.graph.films[numbers[listed]]
            films[rows] = numbers

        in_parallel(fill, _blocks(histories))
        return Ranking(films, scores)

    def predict(self, histories: Histories, members: Ints, films: Ints) -> Prediction:
        stars, spread = np.empty((2, len(films)), dtype=np.float32)
        order = np.argsort(members, kind="stable")
        asking, starts = np.unique(np.asarray(members)[order], return_index=True)
        for member, pairs in zip(asking, np.split(order, starts)[1:], strict=True):
            numbers = self.graph.numbers[np.asarray(films)[pairs]]
            traits = self.graph.traits[numbers]
            stars[pairs], spread[pairs] = self._stars(histories, member, numbers, traits)
        return Prediction(stars, spread)

    def explain(self, history: Histories, films: Ints) -> list[list[Reason]]:
        return reasons.explain(self.graph, history, self.graph.numbers[films]) if len(films) else []

    def similar(self, film: int, n: int) -> Ints:
        return self.graph.films[reasons.similar(self.graph, self.graph.numbers[film], n)]

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction]:
        description = Description(content, self.graph.arrays)
        traits = unrated_traits(description, self.graph.arrays)
        stars = self._stars(history, 0, np.full(len(traits), ABSENT), traits)
        scorer = Scorer(self.graph, history)
        linked = scorer.by_links(scorer.tail_weights, description.rare.T.tocsr()).toarray()
        return (scorer.by_traits(traits) + linked)[0], stars

    def _stars(self, histories: Histories, member: int, films: Ints, traits: Floats) -> Prediction:
        own = slice(histories.indptr[member], histories.indptr[member + 1])
        rated = self.graph.numbers[histories.films[own]]
        return predict_stars(self.graph.arrays, rated, histories.stars[own], films, traits)


def _blocks(histories: Histories) -> list[Ints]:
    """Rows in blocks. Members without an order go together, as their blocks skip those signals."""
    rows = np.argsort(has_order(histories), kind="stable")
    count = -(-len(rows) // BLOCK)
    # An even number of equal blocks keeps two cores busy to the end.
    return np.array_split(rows, count + count % 2) if count > 1 else [rows] * count
