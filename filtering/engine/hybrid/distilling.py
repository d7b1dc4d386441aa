"""From a crowd's ratings to a row of numbers for each film. `crowd` names the columns."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Floats, Histories, Ints
from filtering.engine.hybrid.algebra import floats, leading_directions, unit
from filtering.engine.hybrid.collaborative import learn_biases
from filtering.engine.hybrid.config import (
    CROWD_STARS,
    CROWD_TASTES,
    CollaborativeConfig,
    DistillingConfig,
)
from filtering.engine.hybrid.feedback import YEAR
from movierec.ratings.likes import LIKED_STARS


def rater_weights(latest: Ints, config: DistillingConfig) -> Floats:
    """From the time of each one's last rating. Without dates, all count alike."""
    years_ago = (np.quantile(latest, 0.99) - latest).clip(0) / YEAR
    return floats(np.maximum(0.5 ** (years_ago / config.half_life), config.least_weight))


def choose_raters(counts: Ints, weights: Floats, config: DistillingConfig) -> Ints:
    """A sample to learn the vectors from, in which the recent raters are likelier."""
    keys = np.random.default_rng(0).exponential(size=len(counts)) / weights
    order = np.argsort(np.where(counts >= config.fewest_ratings, keys, np.inf), kind="stable")
    return np.sort(order[: np.searchsorted(np.cumsum(counts[order]), config.most_ratings) + 1])


def distil(sample: Histories, counts: Floats, means: Floats, config: DistillingConfig) -> Floats:
    """The rows, from a sample of raters and the whole crowd's counts and means."""
    prior = floats(means - np.average(means, weights=counts + 1e-9))
    biases = learn_biases(sample, prior, CollaborativeConfig(film_damping=config.mean_damping))
    stars = _star_factors(sample, biases.residuals, config)
    return floats(np.column_stack([counts, biases.films, stars, _tastes(sample, config)]))


def _star_factors(sample: Histories, residuals: Floats, config: DistillingConfig) -> Floats:
    """Alternating least squares on the stars less their biases."""
    by_rater = sample.matrix(residuals)
    by_film = by_rater.T.tocsr()
    films = leading_directions(by_rater, CROWD_STARS)[0] * np.float32(
        np.sqrt(len(by_film.indptr)) / 8
    )
    for _ in range(config.rounds):
        films = _solve(by_film, _solve(by_rater, films, config.ridge), config.ridge)
    raters = _solve(by_rater, films, config.ridge)
    # Raters then have a variance of 1 on each axis, which is the prior that members get.
    values, axes = np.linalg.eigh(raters.T @ raters / len(raters))
    return films @ (axes * np.sqrt(values.clip(0)))[:, ::-1]


def _solve(ratings: sparse.csr_array, others: Floats, ridge: float) -> Floats:
    """Each row's ridge regression on the factors of the columns that it has."""
    size = others.shape[1]
    first, second = np.triu_indices(size)
    present = ratings.copy()
    present.data[:] = 1
    grams = np.empty((ratings.shape[0], size, size), dtype=np.float32)
    grams[:, first, second] = grams[:, second, first] = present @ (
        others[:, first] * others[:, second]
    )
    grams += ridge * np.eye(size, dtype=np.float32)
    return np.linalg.solve(grams, (ratings @ others)[..., None])[..., 0]


def _tastes(sample: Histories, config: DistillingConfig) -> Floats:
    """Directions in which films are close if the same people like them."""
    likes = sample.where(sample.stars >= LIKED_STARS)
    films = floats((likes.popularity + config.like_damping) ** -0.5)
    raters = floats((likes.counts + config.like_damping) ** -0.5)
    matrix = likes.matrix(films[likes.films] * np.repeat(raters, likes.counts))
    vectors, values = leading_directions(matrix, CROWD_TASTES + 1)
    # The first direction is only popularity.
    return unit(vectors[:, 1:] * values[1:] ** config.taste_power)
