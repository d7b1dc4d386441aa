"""Signals times their weights. A score is the log of a film's odds, apart from a constant."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, Floats, Histories, Ints, Mask
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.ease import ease_scores
from filtering.engine.hybrid.films import COLUMNS, WIDTH, is_link
from filtering.engine.hybrid.graph import LINKS, TRANSITIONS, TrainedGraph
from filtering.engine.hybrid.profiles import Profiles
from filtering.engine.hybrid.signals import EASE, SIGNALS


class Scorer:
    """Scores a block of members. `table` holds the weights, as signals × lengths."""

    def __init__(self, graph: TrainedGraph, histories: Histories, table: Floats) -> None:
        self.graph = graph
        self.members = members = Profiles(graph, histories)
        self.profiles = {name: signal.profile(members) for name, signal in SIGNALS.items()}
        own = np.log(np.maximum(members.liked.counts, 1))
        lengths = np.log(graph.config.weights.lengths)
        # members × lengths: each length's share in each member's weights.
        self.blend = floats([np.interp(own, lengths, one) for one in np.eye(len(lengths))]).T
        self.weights = dict(zip(SIGNALS, table @ self.blend.T, strict=True))

    def scores(self) -> Floats:
        """members × films."""
        graph = self.graph
        scores = self.by_facts(graph.films.vectors, graph.matrices[LINKS])
        scores[:, graph.arrays["head"]] += ease_scores(self.weighted(EASE), graph.arrays["ease"])
        return _add_sparse(scores, self.weighted(TRANSITIONS) @ graph.matrices[TRANSITIONS])

    def unrated_scores(self, allowed: Mask | None = None) -> Floats:
        """The scores, with -inf for the films that a member has rated or that are not allowed."""
        scores, rated = self.scores(), self.members.ratings
        scores[rated.members, rated.films] = -np.inf
        return scores if allowed is None else np.where(allowed, scores, np.float32(-np.inf))

    def by_facts(self, vectors: Floats, films_by_link: sparse.csr_array) -> Floats:
        """members × films: the score without the film-to-film weights, which only the head has."""
        used = COLUMNS["categories"].start + len(self.graph.arrays["categories"])
        used = WIDTH if self.graph.has_crowd else used
        return _add_sparse(
            self.vector()[:, :used] @ vectors[:, :used].T, self.weighted(LINKS) @ films_by_link
        )

    def vector(self) -> Floats:
        """members × columns: the weighted profiles of all the signals that use a film's vector."""
        vector = np.zeros((len(self.members), self.graph.films.vectors.shape[1]), dtype=np.float32)
        for name, signal in SIGNALS.items():
            if isinstance(signal.basis, slice):
                vector[:, signal.basis] += self.weights[name][:, None] * self.profiles[name]
        return vector

    def weighted(self, basis: str) -> sparse.csr_array:
        """The weighted sum of the profiles of all the signals that have this sparse basis."""
        first, *others = (
            _scale_rows(self.profiles[name], self.weights[name])
            for name, signal in SIGNALS.items()
            if signal.basis == basis
        )
        return sum(others, first)

    def feature_weights(self) -> Floats:
        """(features,): the first member's weight on each, or NaN where no signal reads it."""
        graph, vector, weights = self.graph, self.vector()[0], self.weighted(LINKS).toarray()[0]
        features, categories = np.arange(len(weights)), graph.arrays["categories"]
        weights[~is_link(graph.arrays, features)] = np.nan
        weights[categories] = vector[COLUMNS["categories"]][: len(categories)]
        # A decade counts through the eras of its films.
        decades = features[graph.is_kind(features, "decade")]
        films = graph.matrices[LINKS][decades]
        by_era = graph.films.vectors[:, COLUMNS["eras"]] @ vector[COLUMNS["eras"]]
        weights[decades] += films @ by_era / np.maximum(films.sum(axis=1), 1)
        return weights

    def signal_values(self, films: Ints) -> Floats:
        """members × films × signals, unweighted. `films` has a row for each member."""
        graph, rows = self.graph, np.arange(len(films))[:, None]
        vectors, places = graph.films.vectors[films], graph.arrays["head_places"][films]
        values = np.zeros((len(SIGNALS), *films.shape), dtype=np.float32)
        for value, (name, signal) in zip(values, SIGNALS.items(), strict=True):
            profile = self.profiles[name]
            if isinstance(signal.basis, slice):
                value[:] = (vectors[..., signal.basis] @ profile[..., None])[..., 0]
            elif profile.nnz and signal.basis == EASE:
                scores = ease_scores(profile, graph.arrays["ease"])
                value[:] = scores[rows, places] * (places != ABSENT)
            elif profile.nnz:
                value[:] = (profile @ graph.matrices[signal.basis]).toarray()[rows, films]
        return np.ascontiguousarray(values.transpose(1, 2, 0))


class ReusedScorer(Scorer):
    """For members who are ranked several times. It scores the catalogue only once."""

    def scores(self) -> Floats:
        return self._scores.copy()

    @cached_property
    def _scores(self) -> Floats:
        return super().scores()


def _add_sparse(scores: Floats, part: sparse.csr_array) -> Floats:
    entries = part.tocoo()
    scores[entries.row, entries.col] += entries.data
    return scores


def _scale_rows(matrix: sparse.csr_array, by_row: Floats) -> sparse.csr_array:
    values = matrix.data * np.repeat(by_row, np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
