"""The one interface that every recommendation method implements."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from filtering.engine.core.data import ABSENT, Content, Floats, Histories, Ints, Mask, TrainingData

Arrays = Mapping[str, NDArray[Any]]
Tuning = Mapping[str, Any]  # JSON, so that a later training can reuse it

BLOCK_CELLS = 4_000_000  # members × films scored at once
# A prediction whose spread is under the first is "very sure", and under the second "fairly sure".
CONFIDENT_SPREADS = (0.8, 1.0)

ReasonKind = Literal[
    "film",  # The member liked the film at `position`.
    "watched",  # The member watched the film at `position`, and gave it no stars.
    "praised",  # The member praised the film at `position` in a comment, and gave it no stars.
    "feature",  # The member's history favours the feature at `position`.
    "watchlist",  # The film is on the member's watchlist.
    "trending",  # People on this site have liked it lately.
    "popular",  # People on this site like it.
    "new_acclaimed",  # It is among the newest films, and has a high average rating.
    "new",
    "acclaimed",
    "well_known",
    "unexplored",  # Nothing speaks for it, except that the member has not seen it.
]


class Ranking(NamedTuple):
    """The best films of each member, best first: both members × n.

    A member with fewer than n films left gets ABSENT and -inf in the last places.
    """

    films: Ints
    scores: Floats


class Prediction(NamedTuple):
    stars: Floats  # 0.5 to 5
    spread: Floats  # the expected size of the error, in stars

    @property
    def confidence(self) -> Ints:
        """2 for "very sure", 1 for "fairly sure" and 0 for "a guess"."""
        return len(CONFIDENT_SPREADS) - np.digitize(self.spread, CONFIDENT_SPREADS)


@dataclass(frozen=True)
class Explanation:
    """A part of a score, in terms that a member would recognise."""

    kind: ReasonKind
    position: int  # of a film or a feature, or ABSENT for the kinds that name neither
    contribution: float
    # For a cited film: the feature that it shares with the pick, or ABSENT when the link is that
    # the same people like both.
    link: int = ABSENT


class Model(ABC):
    """A trained model. Its whole state is `arrays`, which may be read-only memory maps.

    A member is passed in as their history, so a new rating or member needs no retraining.
    """

    name: ClassVar[str]
    uses_implicit_feedback: ClassVar[bool] = False

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    @classmethod
    def tune(cls, data: TrainingData) -> Tuning:
        """Choose settings from the training data alone. Slow, and needed only now and then."""
        return {}

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, tuning: Tuning | None = None) -> Self:
        """Train with the result of an earlier `tune`, or else with the defaults."""

    @classmethod
    @abstractmethod
    def memory_needed(cls, data: TrainingData) -> int:
        """Roughly the most bytes that `fit` and `top` hold at once, beyond `data` itself."""

    @abstractmethod
    def score(self, histories: Histories) -> Floats:
        """members × films, all finite; higher is better. Meant for a block of members."""

    @abstractmethod
    def predict(self, histories: Histories, members: Ints, films: Ints) -> Prediction:
        """The stars that `members[i]`, a row of `histories`, would give to `films[i]`."""

    def top(self, histories: Histories, n: int, allowed: Mask | None = None) -> Ranking:
        """Each member's n best unrated films, of those that `allowed` (films,) marks."""
        films = np.full((len(histories), n), ABSENT, dtype=np.int32)
        scores = np.full((len(histories), n), -np.inf, dtype=np.float32)
        step = max(1, BLOCK_CELLS // max(1, histories.n_films))
        for start in range(0, len(histories), step):
            rows = np.arange(start, min(start + step, len(histories)))
            block = histories.take(rows)
            values = np.array(self.score(block), dtype=np.float32)
            values[block.members, block.films] = -np.inf
            if allowed is not None:
                values[:, ~allowed] = -np.inf
            films[rows], scores[rows] = best(values, n)
        return Ranking(films, scores)

    def explain(self, history: Histories, films: Ints) -> list[list[Explanation]]:
        """For one member and each of `films`, what raised its score most, largest first."""
        return [[] for _ in films]

    def explain_new(self, history: Histories, content: Content) -> list[list[Explanation]]:
        """The same as `explain`, for films added since training."""
        return [[] for _ in content.years]

    def feature_weights(self, history: Histories, features: Ints) -> Floats:
        """How much each feature raises a film for one member, or NaN if the method ignores it."""
        return np.full(len(features), np.nan, dtype=np.float32)

    def prepared_for(self, histories: Histories) -> Self:
        """The same model, for asking several things about these histories in a row."""
        return self

    def similarity(self, films: Ints) -> Floats | None:
        """(films,): how like these each film is. None if the method can't tell."""
        return None

    def similar(self, film: int, n: int) -> Ints:
        """Up to n other films, most like this one first."""
        if (similarity := self.similarity(np.array([film]))) is None:
            return np.array([], dtype=np.int64)
        similarity[film] = -np.inf
        return best(similarity[None], min(n, len(similarity) - 1)).films[0]

    def judge_new(self, history: Histories, content: Content) -> tuple[Floats, Prediction] | None:
        """One member's scores and stars for films added since training, from features alone.

        `content` has the training data's feature columns, and the scores are on the scale of
        `score`. None from a method that can't judge a film without ratings.
        """
        return None


def best(scores: Floats, n: int) -> Ranking:
    """The n highest entries of each row, leaving out those that are -inf."""
    films = np.full((len(scores), n), ABSENT, dtype=np.int32)
    values = np.full((len(scores), n), -np.inf, dtype=np.float32)
    width = min(n, scores.shape[1])
    if width:
        chosen = np.sort(_largest(scores, width), axis=1)
        order = np.argsort(-np.take_along_axis(scores, chosen, axis=1), axis=1, kind="stable")
        chosen = np.take_along_axis(chosen, order, axis=1)
        values[:, :width] = np.take_along_axis(scores, chosen, axis=1)
        films[:, :width] = np.where(np.isneginf(values[:, :width]), ABSENT, chosen)
    return Ranking(films, values)


def _largest(scores: Floats, n: int) -> Ints:
    """The columns of each row's n highest entries, in no order.

    A wide row is dealt into groups, and only the n groups with the highest maxima are searched.
    That gives the same answer several times faster.
    """
    rows, width = scores.shape
    size = math.isqrt(width // n)
    if size < 4:
        return np.argpartition(scores, -n, axis=1)[:, -n:]
    count = width // size
    maxima = scores[:, : size * count].reshape(rows, size, count).max(axis=1)
    groups = np.argpartition(maxima, -n, axis=1)[:, -n:]
    columns = np.hstack(
        [
            (groups[:, None] + count * np.arange(size)[:, None]).reshape(rows, size * n),
            np.tile(np.arange(size * count, width), (rows, 1)),
        ]
    )
    chosen = np.argpartition(np.take_along_axis(scores, columns, axis=1), -n, axis=1)[:, -n:]
    return np.take_along_axis(columns, chosen, axis=1)
