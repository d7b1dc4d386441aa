"""What the classic methods share: rating biases, a popularity tie-break and blocking."""

from __future__ import annotations

from abc import abstractmethod
from functools import cached_property
from typing import Literal, Self

import numpy as np

from filtering.engine.core.arrays import block_rows, blocks, ratio
from filtering.engine.core.data import Floats, Histories, Ints, TrainingData
from filtering.engine.core.links import signs
from filtering.engine.core.model import Arrays, Explanation, Model, Prediction, Tuning

LOWEST, HIGHEST = 0.5, 5.0
USUAL_STARS = 3.5  # stands in for the mean of a site with no ratings
BIAS_DAMPING = 5.0
TRUSTED_RATERS = 50.0  # a film with this many ratings has its predicted stars half believed
TIE_BREAK = 1e-4
MAX_REASONS = 5


class Method(Model):
    """A method adds `learn` and `affinity`. Where it sees no difference between films, as for a
    member with no ratings, the popular and well-liked ones come first.
    """

    @classmethod
    def learn(cls, data: TrainingData, tuning: Tuning | None) -> Arrays:
        """The method's own arrays."""
        return {}

    @abstractmethod
    def affinity(self, histories: Histories) -> Floats:
        """members × films for one block, of the order of 1 at most."""

    @classmethod
    def fit(cls, data: TrainingData, tuning: Tuning | None = None) -> Self:
        return cls({**summarise(data), **cls.learn(data, tuning)})

    @classmethod
    def memory_needed(cls, data: TrainingData) -> int:
        ratings, films = len(data.histories.films), data.histories.n_films
        ranked = min(len(data.histories), block_rows(films)) * films
        return 2**20 + 48 * ratings + 64 * films + 20 * ranked

    @staticmethod
    def block_size(data: TrainingData) -> int:
        """How many members `affinity` is given at once."""
        return min(len(data.histories), block_rows(widest(data)))

    def score(self, histories: Histories) -> Floats:
        scores = np.empty((len(histories), histories.n_films), dtype=np.float32)
        for rows in blocks(len(histories), self.width):
            scores[rows] = self.affinity(histories.take(rows))
        scores += TIE_BREAK * self.arrays["popularity"]
        return scores

    def predict(self, histories: Histories, members: Ints, films: Ints) -> Prediction:
        stars = np.empty(len(members), dtype=np.float32)
        raters, rater_of = np.unique(members, return_inverse=True)
        for rows in blocks(len(raters), self.width):
            pairs = np.flatnonzero((rater_of >= rows[0]) & (rater_of <= rows[-1]))
            block = histories.take(raters[rows])
            stars[pairs] = self.stars_at(block, rater_of[pairs] - rows[0], films[pairs])
        return self.prediction(stars, histories.counts[members], self.arrays["raters"][films])

    def stars_at(self, histories: Histories, members: Ints, films: Ints) -> Floats:
        """Unclipped stars for pairs in one block. A method that only ranks uses the biases."""
        return self.usual_stars(histories)[members] + self.arrays["film_bias"][films]

    def usual_stars(self, histories: Histories) -> Floats:
        """What each member would give to an average film."""
        mean = self.arrays["mean"][0]
        surplus = histories.stars - mean - self.arrays["film_bias"][histories.films]
        return mean + member_means(histories, surplus, BIAS_DAMPING)

    def mean_stars(self, histories: Histories) -> Floats:
        """Each member's mean rating, or the site's for a member with none."""
        means = member_means(histories, histories.stars)
        return np.where(histories.counts > 0, means, self.arrays["mean"][0])

    def prediction(self, stars: Floats, rated: Ints, raters: Ints) -> Prediction:
        """Stars with the biases' own error as their spread, wider where ratings are few."""
        doubt = 1 + 1 / (rated + BIAS_DAMPING) + 1 / (raters + BIAS_DAMPING)
        spread = self.arrays["error"][0] * np.sqrt(doubt)
        return Prediction(np.clip(stars, LOWEST, HIGHEST), spread.astype(np.float32))

    def new_film_prediction(self, history: Histories, stars: Floats) -> Prediction:
        return self.prediction(stars, history.counts, np.zeros(len(stars), dtype=np.int32))

    @property
    def width(self) -> int:
        return int(self.arrays["width"][0])


class StarMethod(Method):
    """A method that predicts stars, and ranks by them.

    Raw predictions put films with one glowing rating first, so a film's lead over the member's
    average counts in step with how many people have rated it.
    """

    @abstractmethod
    def stars(self, histories: Histories) -> Floats:
        """members × films for one block, unclipped."""

    def stars_at(self, histories: Histories, members: Ints, films: Ints) -> Floats:
        return self.stars(histories)[members, films]

    def affinity(self, histories: Histories) -> Floats:
        return self.trusted_lead(self.stars(histories))

    def trusted_lead(self, stars: Floats) -> Floats:
        raters = self.arrays["raters"]
        average = (stars * ratio(raters, raters.sum())).sum(axis=1, keepdims=True)
        # Rounding keeps float noise from outweighing the tie-break where all stars are equal.
        return np.round(stars - average, 5) * self.trust

    @cached_property
    def trust(self) -> Floats:
        return ratio(self.arrays["raters"], self.arrays["raters"] + TRUSTED_RATERS)


def widest(data: TrainingData) -> int:
    """The longest row that a method holds for one member."""
    return max(len(data.histories), *data.content.features.shape)


def summarise(data: TrainingData) -> Arrays:
    histories = data.histories
    films, stars, n_films = histories.films, histories.stars, histories.n_films
    raters = histories.popularity
    mean = stars.mean(dtype=np.float64) if len(stars) else USUAL_STARS
    film_bias = ratio(np.bincount(films, stars - mean, n_films), raters + BIAS_DAMPING)
    errors = stars - mean - film_bias[films]
    errors -= member_means(histories, errors, BIAS_DAMPING)[histories.members]
    # Likes times the smoothed share of likes. The half puts an unrated film above a disliked one.
    likes = np.bincount(films[signs(histories) > 0], minlength=n_films)
    popularity = (likes + 0.5) * (likes + 1) / (raters + 2)
    return {
        "mean": np.array([mean], dtype=np.float32),
        "film_bias": film_bias,
        "raters": raters,
        "error": np.sqrt([(np.square(errors).sum() + 1) / (len(errors) + 1)]),
        "popularity": ratio(popularity, popularity.max(initial=0)),
        "width": np.array([widest(data)]),
    }


def member_means(histories: Histories, values: Floats, damping: float = 0) -> Floats:
    """The mean of one value per rating for each member, and 0 for a member with none."""
    totals = np.bincount(histories.members, values, len(histories))
    return ratio(totals, histories.counts + damping)


def strongest(
    kind: Literal["film", "feature"], positions: Ints, contributions: Floats
) -> list[Explanation]:
    """The largest of the contributions that raise a score, largest first."""
    order = np.argsort(-contributions, kind="stable")[:MAX_REASONS]
    return [
        Explanation(kind, int(positions[place]), float(contributions[place]))
        for place in order
        if contributions[place] > 0
    ]
