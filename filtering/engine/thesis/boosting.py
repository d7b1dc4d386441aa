"""What the two boosting methods share.

A member's examples are the films that they rated, labelled ±1. A feature is another member, a
*voter*, and a stump `a·[x > 0] + b·[x ≤ 0]` asks whether that voter liked the film.
"""

from __future__ import annotations

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from filtering.engine.core.arrays import ratio
from filtering.engine.core.data import Floats, Histories, Ints, Mask, TrainingData
from filtering.engine.core.links import edges, signs
from filtering.engine.core.method import StarMethod, widest
from filtering.engine.core.model import Arrays, Tuning
from movierec.ratings.likes import NEUTRAL_STARS

ROUNDS = 200
MAX_VOTERS = 1000  # a round costs ratings × voters, so large sites use their most active members
NOBODY = -2  # the voter who likes nothing, so that there is always a stump to choose

Reals = NDArray[np.floating]


class Examples:
    """Some members' ratings, with the weights that boosting has given them so far."""

    def __init__(self, histories: Histories, arrays: Arrays) -> None:
        self.histories = histories
        self.votes: Floats = np.asarray(arrays["votes"])
        self.labels = signs(histories)
        self.weights: Reals = np.ones(len(self.labels))
        # (members, voters): where a member would be asking themselves.
        self.own = np.nonzero(histories.rows[:, None] == arrays["voters"])
        self._sides = [(edges(histories, sign), self.labels == sign) for sign in (1, -1)]

    def total(self, values: Reals) -> Reals:
        """Each member's sum of one value per rating."""
        return np.bincount(self.histories.members, values, len(self.histories)).astype(float)

    def sums(self, where: Mask | bool = True) -> tuple[Reals, Reals]:
        """Each member's Σw and Σw·y, over the ratings that `where` marks."""
        weights = self.weights * where
        return self.total(weights), self.total(weights * self.labels)

    def sums_by_voter(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Σw and Σw·y: members × 1 in all, then members × voters over the voter's likes."""
        weight, signed = (total[:, None].astype(np.float32) for total in self.sums())
        for matrix, entries in self._sides:
            matrix.data[:] = self.weights[entries]
        liked, disliked = (matrix @ self.votes for matrix, _ in self._sides)
        return weight, signed, liked + disliked, np.subtract(liked, disliked, out=liked)

    def voted_for(self, voters: Ints) -> Mask:
        """For each rating, whether its member's entry in `voters` liked the film."""
        return self.votes[self.histories.films, voters[self.histories.members]] > 0

    def reweight(self, voted: Mask, a: Reals, b: Reals) -> None:
        """w ← w·exp(−y·f(x)), for one stump per member."""
        members = self.histories.members
        self.weights *= np.exp(-self.labels * np.where(voted, a[members], b[members]))


class Committee:
    """Each member's sum of stumps."""

    def __init__(self, members: int, votes: Floats) -> None:
        self.votes = votes
        self.steps = np.zeros((members, votes.shape[1]), dtype=np.float32)
        self.floors = np.zeros((members, 1), dtype=np.float32)

    def add(self, voters: Ints, a: Reals, b: Reals) -> None:
        self.steps[np.arange(len(voters)), voters] += a - b
        self.floors[:, 0] += b

    def margins(self) -> Floats:
        return self.steps @ self.votes.T + self.floors


class Boosting(StarMethod):
    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        likes = edges(data.histories, 1)
        voters = np.argsort(-np.diff(likes.indptr), kind="stable")[:MAX_VOTERS]
        votes = np.zeros((likes.shape[1], 1 + len(voters)), dtype=np.float32)
        columns, films = likes[voters].nonzero()
        votes[films, 1 + columns] = 1
        stars = data.histories.stars
        # The ±1 keeps both means defined on a site that lacks likes or dislikes.
        usual = [
            np.append(stars[signs(data.histories) == sign], NEUTRAL_STARS + sign).mean()
            for sign in (1, -1)
        ]
        return {"voters": np.append(NOBODY, voters), "votes": votes, "usual": np.array(usual)}

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        block = cls.block_size(data) * (16 * widest(data) + 56 * count_voters(data))
        votes = 4 * data.histories.n_films * count_voters(data)
        return super().memory_needed(data) + 32 * len(data.histories.films) + votes + block

    @abstractmethod
    def margins(self, histories: Histories) -> Floats:
        """members × films: F(x), half the log odds that the member likes the film."""

    def stars(self, histories: Histories) -> Floats:
        """Between the member's mean dislike and mean like, by the chance of a like."""
        high = mean_of_side(histories, 1, self.arrays["usual"][0])
        low = mean_of_side(histories, -1, self.arrays["usual"][1])
        return low + (high - low) * (1 + np.tanh(self.margins(histories))) / 2


def count_voters(data: TrainingData) -> int:
    return 1 + min(len(data.histories), MAX_VOTERS)


def mean_of_side(histories: Histories, sign: int, usual: float) -> Floats:
    """members × 1: the mean of each member's likes or dislikes, and of one `usual` one."""
    side = histories.where(signs(histories) == sign)
    return ratio(side.matrix().sum(axis=1) + usual, side.counts + 1)[:, None]
