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
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movierec.ratings.likes import NEUTRAL_STARS

Array = NDArray[Any]

UNSEEN, DISLIKED, LIKED = range(3)
# The log weight that a panellist loses for each pair of their answer and the newcomer's.
DISAGREEMENT = np.array([[0, 0.6, 0.9], [0.6, 0, 0.36], [0.9, 0.36, 0]], dtype=np.float32)
MOST_EVIDENCE = 12  # In answers. More would leave all the weight on one panellist.
FAMILIARITY = 0.5  # Favours films that the newcomer has probably seen, and so can rate.
SAME_CLUSTER = 0.85  # A film's worth is cut to this for each card from its cluster so far.


@dataclass(frozen=True)
class RaterPanel:
    films: Array  # The ids of the films that it can ask about, ascending.
    clusters: Array  # The cluster of each film.
    answers: Array  # Films × panellists.
    tastes: Array  # Panellists × dimensions.

    @classmethod
    def from_bytes(cls, stored: bytes) -> RaterPanel:
        return cls(**np.load(BytesIO(stored)))

    def to_bytes(self) -> bytes:
        file = BytesIO()
        np.savez(
            file, films=self.films, clusters=self.clusters, answers=self.answers, tastes=self.tastes
        )
        return file.getvalue()

    def next_cards(self, stars: Mapping[int, float]) -> list[int]:
        """The films left to ask about, best first. `stars` is by film id, with 0 for not seen."""
        asked = np.flatnonzero(np.isin(self.films, list(stars)))
        given = as_answers(np.array([stars[film] for film in self.films[asked].tolist()]))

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
    def _likes(self) -> Array:
        return (self.answers == LIKED).astype(np.float32)


def as_answers(stars: Array) -> Array:
    return np.select([stars > NEUTRAL_STARS, stars > 0], [LIKED, DISLIKED], UNSEEN).astype(np.int8)
