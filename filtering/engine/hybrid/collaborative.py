"""What the site's histories say about each film: popularity, trends, bias and latent factors."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from filtering.engine.core.data import UNKNOWN_TIME, Floats, Histories
from filtering.engine.core.method import HIGHEST, USUAL_STARS
from filtering.engine.hybrid.algebra import floats, leading_directions, unit
from filtering.engine.hybrid.config import AUDIENCE_FACTORS, RATING_FACTORS, CollaborativeConfig
from filtering.engine.hybrid.feedback import DAY, YEAR, totals
from movierec.ratings.likes import LOVED_STARS, NEUTRAL_STARS


class Biases(NamedTuple):
    mean: float
    films: Floats  # how many stars above the mean each film gets, allowing for who rated it
    residuals: Floats  # for each rating: its stars less the mean and both biases


def learn_biases(histories: Histories, prior: Floats, config: CollaborativeConfig) -> Biases:
    """Each film's bias starts at `prior`, and moves to what its ratings show as they come in."""
    surplus = histories.stars - prior[histories.films]
    mean = float(surplus.sum(dtype=np.float64) + USUAL_STARS) / (len(surplus) + 1)
    surplus -= mean
    films = np.zeros(histories.n_films, dtype=np.float32)
    for _ in range(2):
        members = member_biases(histories, surplus - films[histories.films], config)
        unbiased = surplus - np.repeat(members, histories.counts)
        films = histories.matrix(unbiased).sum(axis=0)
        films /= floats(histories.popularity + config.film_damping)
    return Biases(mean, prior + films, unbiased - films[histories.films])


def member_biases(histories: Histories, surplus: Floats, config: CollaborativeConfig) -> Floats:
    return totals(histories, surplus) / floats(histories.counts + config.member_damping)


def latest_time(histories: Histories, newest_year: float) -> float:
    """The time of the latest ratings, or the start of the catalogue's newest year if that is later.

    It is a quantile, so that one mistyped date can't move it.
    """
    times = histories.times[histories.times != UNKNOWN_TIME]
    latest = np.quantile(times, 0.999, method="lower") if len(times) else 0
    return float(max(latest, (newest_year - 1970) * YEAR))


def recent_likes(histories: Histories, now: float, days: float) -> Floats:
    """Each film's likes, decaying by a factor of e over so many days."""
    liked = np.flatnonzero(
        (histories.times > max(now - 10 * days * DAY, 0)) & (histories.stars > NEUTRAL_STARS)
    )
    decay = np.exp(np.minimum(histories.times[liked] - now, 0) / (days * DAY))
    likes = np.minimum(histories.stars[liked], LOVED_STARS) - NEUTRAL_STARS
    return floats(np.bincount(histories.films[liked], likes * decay, histories.n_films))


def audience_factors(histories: Histories, pivot: float, config: CollaborativeConfig) -> Floats:
    """films × factors: the mean taste of those who like each film, less the mean of everyone's."""
    matrix = _balanced(histories, floats(histories.stars / HIGHEST), *config.audience_balance)
    vectors, values = leading_directions(matrix, AUDIENCE_FACTORS)
    tastes = unit(matrix @ vectors / np.sqrt(values + np.float32(1e-6)))
    likes = histories.matrix(np.maximum(histories.stars - pivot, 0) / (HIGHEST - pivot))
    fans = likes.sum(axis=0)
    tastes -= likes.sum(axis=1) @ tastes / (fans.sum() + 1)
    return likes.T @ tastes / (fans[:, None] + config.audience_damping)


def rating_factors(histories: Histories, residuals: Floats, config: CollaborativeConfig) -> Floats:
    """films × factors: each film's mean residual along the main axes on which members disagree."""
    matrix = _balanced(histories, residuals, *config.rating_balance)
    vectors, _ = leading_directions(matrix, RATING_FACTORS)
    sums = histories.matrix(residuals).T @ unit(matrix @ vectors)
    return sums / floats(histories.popularity[:, None] + config.rating_damping)


def _balanced(histories: Histories, values: Floats, power: float, damping: int) -> sparse.csr_array:
    """members × films, with heavy raters and popular films scaled down."""
    films = floats((histories.popularity + damping) ** -power)
    members = floats((histories.counts + damping) ** -power)
    return histories.matrix(values * films[histories.films] * np.repeat(members, histories.counts))
