"""Signals times their weights.

A score is roughly the log of a film's odds of being a hit, against the odds that one of the
reference films is. The head and the tail have different signals, and this puts them on one scale.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, Floats, Histories, Ints, Mask
from filtering.engine.core.model import Ranking, best
from filtering.engine.hybrid.graph import Graph
from filtering.engine.hybrid.mix import Weights, head_weights, tail_weights
from filtering.engine.hybrid.signals import Signals
from filtering.engine.hybrid.traits import WIDTH

TAIL_CELLS = 1_000_000  # members × tail films scored at once
MUTED_PENALTY = 1.5  # for a film with a person or keyword that the member has switched off
TAIL_HANDICAP = 1.0  # the tail's scores rest on less evidence


class Scorer:
    """Scores a block of members. Films are in the model's own numbers."""

    def __init__(self, graph: Graph, histories: Histories) -> None:
        self.graph = graph
        self.signals = signals = Signals(graph, histories)
        counts = signals.kept.counts
        self.head_weights = head_weights(graph.arrays["mix"], counts, signals.orderliness)
        self.tail_weights = tail_weights(counts)

    def everything(self) -> Floats:
        graph = self.graph
        tail = self.by_traits(graph.traits[graph.head :])
        return np.hstack([self.head(), tail + self._tail_paths[:, graph.head :].toarray()])

    def at(self, films: Ints) -> Floats:
        """The same as `everything()[:, films]`, but quicker for a few."""
        scores = self.by_traits(self.graph.traits[films]) + self._tail_paths[:, films].toarray()
        in_head = films < self.graph.head
        if in_head.any():
            scores[:, in_head] = self.head(films[in_head])[:, self.graph.reference :]
        return scores

    def head(self, extra: Ints | None = None) -> Floats:
        """The whole head or, given `extra`, the reference films and then those."""
        columns, weights = self.graph.columns(extra), self.head_weights
        rated = self.signals.members.rated
        sources = np.zeros(len(rated.films), dtype=np.float32)
        for name, values in self.signals.taste_sources.items():
            sources += values * np.repeat(weights[name], rated.counts)
        scores = self.signals.along("taste", rated, sources, extra)
        scores += self._profile(weights) @ self.graph.traits[columns].T
        if (linked := self.by_links(weights, self.graph.rare_films)).nnz:
            scores += linked[:, columns].toarray()
        for name, values in self.signals.paths(extra):
            values *= weights[name]
            scores[:, : values.shape[1]] += values
        scores -= _log_total(scores[:, : self.graph.reference])
        return scores

    def by_traits(self, traits: Floats) -> Floats:
        """The part of a tail film's score that its traits give."""
        profile, level = self._tail_profile
        return profile @ traits.T - level

    def by_links(self, weights: Weights, rare_films: sparse.csr_array) -> sparse.csr_array:
        """The part of a score that people and keywords give. `rare_films` is features × films."""
        linked = _scaled(self.signals.links, weights["links"]) @ rare_films
        muted = self.signals.members.rated.muted
        return linked if muted is None else linked - MUTED_PENALTY * (muted @ rare_films).sign()

    def top(self, n: int, allowed: Mask | None) -> Ranking:
        head, rated = self.graph.head, self.signals.members.rated
        scores = self.head()
        in_head = rated.films < head
        scores[rated.members[in_head], rated.films[in_head]] = -np.inf
        if allowed is not None:
            scores[:, ~allowed[:head]] = -np.inf
        ranking = best(scores, n)
        if n:
            self._admit_tail(ranking, allowed)
        return ranking

    def _admit_tail(self, ranking: Ranking, allowed: Mask | None) -> None:
        """Score the tail a strip at a time, and sort again only the lists that a film gets into."""
        rated, traits = self.signals.members.rated, self.graph.traits
        profile, level = self._tail_profile
        extras = (self._tail_paths + rated.matrix(np.full(len(rated.films), -np.inf))).tocsc()
        films = np.repeat(np.arange(len(traits)), np.diff(extras.indptr))
        step = TAIL_CELLS // len(rated)
        for start in range(self.graph.head, len(traits), step):
            end = min(start + step, len(traits))
            scores = profile @ traits[start:end].T
            own = slice(extras.indptr[start], extras.indptr[end])
            scores[extras.indices[own], films[own] - start] += extras.data[own]
            if allowed is not None:
                scores[:, ~allowed[start:end]] = -np.inf
            rows = np.flatnonzero(scores.max(axis=1) - level[:, 0] > ranking.scores[:, -1])
            n = ranking.films.shape[1]
            places, ranking.scores[rows] = best(
                np.hstack([ranking.scores[rows], scores[rows] - level[rows]]), n
            )
            listed = np.take_along_axis(ranking.films[rows], np.minimum(places, n - 1), axis=1)
            listed[places == ABSENT] = ABSENT
            ranking.films[rows] = np.where(places < n, listed, start + places - n)

    def _profile(self, weights: Weights) -> Floats:
        """members × traits: every signal that is linear in a film's traits, in one vector."""
        profile = np.zeros((len(self.signals.members), WIDTH), dtype=np.float32)
        for name, (columns, vectors) in self.signals.profiles.items():
            if name in weights:
                profile[:, columns] += weights[name] * vectors
        return profile

    @cached_property
    def _tail_profile(self) -> tuple[Floats, Floats]:
        profile = self._profile(self.tail_weights)
        reference = profile @ self.graph.traits[: self.graph.reference].T
        return profile, _log_total(reference) + TAIL_HANDICAP

    @cached_property
    def _tail_paths(self) -> sparse.csr_array:
        weights = self.tail_weights
        linked = self.by_links(weights, self.graph.rare_films)
        return linked + _scaled(self.signals.kin, weights["kin"])


def _scaled(matrix: sparse.csr_array, by_row: Floats) -> sparse.csr_array:
    values = matrix.data * np.repeat(by_row[:, 0], np.diff(matrix.indptr))
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def _log_total(scores: Floats) -> Floats:
    """log Σ exp for each row, as a column."""
    if not scores.shape[1]:
        return np.zeros((len(scores), 1), dtype=np.float32)
    peak = scores.max(axis=1, keepdims=True)
    return peak + np.log(np.exp(np.maximum(scores - peak, -50)).sum(axis=1, keepdims=True))
