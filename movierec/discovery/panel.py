"""Which film to ask a newcomer about next.

A panel of past raters stands for everyone that the newcomer might be. Each answer shifts weight
to the panellists who would have answered alike, and the next card is the film whose fans differ
most in taste from the rest of those still in the running.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from filtering.engine.core.data import ABSENT, Floats, Histories, Index, Ints
from filtering.engine.core.links import LIKE_ABOVE, edges
from movierec.discovery.clustering import evened, principal_rows

WELL_KNOWN = 200
PANELLISTS = 1500
TASTE_FILMS = 1000

UNSEEN, DISLIKED, LIKED = range(3)
# The log weight that a panellist loses for each pair of their answer and the newcomer's.
DISAGREEMENT = np.array([[0, 0.6, 0.9], [0.6, 0, 0.36], [0.9, 0.36, 0]], dtype=np.float32)
MOST_EVIDENCE = 12  # answers; more would leave all the weight on one panellist
FAMILIARITY = 0.5  # favours films that they have probably seen, since only ratings shape the list
SAME_CLUSTER = 0.85  # a film's worth is cut to this for each card from its cluster so far


@dataclass(frozen=True)
class Panel:
    films: Ints  # (films,), ascending ids
    clusters: Ints  # (films,)
    answers: NDArray[np.int8]  # films × panellists
    tastes: Floats  # panellists × dimensions

    @classmethod
    def convene(cls, histories: Histories, clusters: list[Ints], ids: Ints) -> Panel:
        """From ratings, their `cluster_films` (one or more), and the ascending id of each film."""
        cluster_of = np.full(histories.n_films, ABSENT)
        for number, cluster in enumerate(clusters):
            cluster_of[cluster] = number
        by_fame = np.argsort(-histories.popularity, kind="stable")
        by_fame = by_fame[cluster_of[by_fame] != ABSENT]
        films = np.sort(by_fame[:WELL_KNOWN])
        raters = np.random.default_rng(0).permutation(np.flatnonzero(histories.counts))
        panellists = histories.take(raters[:PANELLISTS])
        tastes = principal_rows(evened(edges(panellists, 1)[:, by_fame[:TASTE_FILMS]]))
        answers = _answers(panellists.matrix()[:, films].toarray().T)
        return cls(ids[films], cluster_of[films], answers, tastes)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Panel:
        return cls(**np.load(BytesIO(stored)))

    def to_bytes(self) -> bytes:
        file = BytesIO()
        np.savez_compressed(
            file, films=self.films, clusters=self.clusters, answers=self.answers, tastes=self.tastes
        )
        return file.getvalue()

    def next_cards(self, stars: Mapping[int, float]) -> list[int]:
        """The films left to ask about, best first. `stars` is by film id, with 0 for not seen."""
        positions = Index(self.films).positions(list(stars))
        asked = positions[positions != ABSENT]
        given = _answers(np.array(list(stars.values()))[positions != ABSENT])

        loss = DISAGREEMENT[given[:, None], self.answers[asked]].sum(axis=0)
        weights = np.exp((loss.min() - loss) * MOST_EVIDENCE / max(len(asked), MOST_EVIDENCE))
        weights /= weights.sum()

        # The variance in taste that lies between a film's fans and everyone else.
        liking = self._likes @ weights
        lean = self._likes @ (weights[:, None] * (self.tastes - weights @ self.tastes))
        worth = np.square(lean).sum(axis=1) / (liking * (1 - liking) + 0.02) * liking**FAMILIARITY
        shown = np.bincount(self.clusters[asked], minlength=self.clusters.max() + 1)
        worth = worth * SAME_CLUSTER ** shown[self.clusters]

        ranked = self.films[np.argsort(-worth, kind="stable")].tolist()
        return [film for film in ranked if film not in stars]

    @cached_property
    def _likes(self) -> Floats:
        return (self.answers == LIKED).astype(np.float32)


def _answers(stars: Floats) -> NDArray[np.int8]:
    return np.select([stars > LIKE_ABOVE, stars > 0], [LIKED, DISLIKED], UNSEEN).astype(np.int8)
