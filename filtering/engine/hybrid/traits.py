"""A short vector for every film, rated or not.

Each trait starts from what the film's content predicts, and moves to what its ratings show as
they come in.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import pack
from filtering.engine.core.data import Floats, Histories
from filtering.engine.core.method import USUAL_STARS
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats, leading_directions, ridge_regression, unit
from filtering.engine.hybrid.content import COMMON, ERAS, Description
from filtering.engine.hybrid.members import liking, totals

TASTES = 48
OPINIONS = 24
CONTENT_RIDGE = 2.0
MOST_EXAMPLES = 12_000  # films that the regression from content learns from

# The columns of the traits.
AUDIENCE = slice(0, TASTES)  # the mean taste of those who like the film
OPINION = slice(AUDIENCE.stop, AUDIENCE.stop + OPINIONS)  # who rates it above or below its mean
FEATURES = slice(OPINION.stop, OPINION.stop + COMMON)
ERA = slice(FEATURES.stop, FEATURES.stop + ERAS)
QUALITY = ERA.stop  # stars above the mean, allowing for who rated it
FAME = QUALITY + 1  # the log of the share of members who rated it
PROMISE = FAME + 1  # the fame that its content predicts, while it has few ratings
NICHE = PROMISE + 1  # how far its audience is from the average
DEVOTION = NICHE + 1  # how much its raters rate
QUIRK = DEVOTION + 1  # an arbitrary number, which settles ties the same way every time
WIDTH = QUIRK + 1

# What is regressed on content, and how many ratings its prediction counts for.
LEARNED = np.r_[AUDIENCE, OPINION, QUALITY, DEVOTION, PROMISE]
PRIOR_RATINGS = floats([3] * TASTES + [15] * OPINIONS + [6, 3])
MEMBER_PRIOR = 4


class Biases(NamedTuple):
    mean: float
    quality_sums: Floats  # for each film: its stars less the mean and its raters' generosity
    residuals: Floats  # for each rating: its stars less all three


def learn_traits(histories: Histories, biases: Biases, description: Description) -> Arrays:
    raters = floats(histories.popularity)
    mean, quality_sums, residuals = biases
    directions, tastes = _tastes(histories)
    likes = histories.matrix(liking(histories.stars))
    fans = likes.sum(axis=0)
    centre = likes.sum(axis=1) @ tastes / (fans.sum() + 1)
    activity = floats(np.log1p(histories.counts))
    activity -= float(activity @ histories.counts / max(len(histories.stars), 1))
    rated = histories.matrix(np.ones_like(histories.stars))
    sums = np.column_stack(
        [
            likes.T @ (tastes - centre),
            _opinions(histories, residuals),
            quality_sums,
            rated.T @ activity,
        ]
    )
    counts = np.column_stack(
        [np.tile(fans[:, None], TASTES), np.tile(raters[:, None], OPINIONS + 2)]
    )

    known = np.count_nonzero(raters)
    examples = np.arange(0, known, 1 + known // MOST_EXAMPLES)
    renown = np.sqrt(fans[examples])
    renown = renown * len(renown) / (renown.sum() + 1e-9) - 1
    targets = np.column_stack([sums[examples] / (counts[examples] + PRIOR_RATINGS), renown])
    regression = ridge_regression(description.design[examples], targets, CONTENT_RIDGE)
    arrays = {
        "mean": floats([mean]),
        "members": np.array([len(histories)]),
        "directions": directions,
        "centre": centre,
        "regression": regression,
    }
    traits = _traits(description, arrays, sums, counts, raters)
    traits[:, QUIRK] = np.arange(len(traits)) * 0.6180339887 % 1
    return arrays | {
        "traits": traits,
        "opinions": traits[:, OPINION].copy(),  # in one piece, for quick products
        "usual_traits": raters @ traits / (raters.sum() + 1),
        **pack("rare", description.rare),
        **pack("rare_films", description.rare.T),
    }


def unrated_traits(description: Description, arrays: Arrays) -> Floats:
    nothing = np.zeros((len(description.years), 1), dtype=np.float32)
    return _traits(description, arrays, nothing, nothing, nothing[:, 0])


def _traits(
    description: Description, arrays: Arrays, sums: Floats, counts: Floats, raters: Floats
) -> Floats:
    predicted = description.design @ arrays["regression"]
    traits = np.zeros((len(raters), WIDTH), dtype=np.float32)
    traits[:, LEARNED[:-1]] = (sums + PRIOR_RATINGS * predicted[:, :-1]) / (counts + PRIOR_RATINGS)
    traits[:, PROMISE] = 2 * np.log(np.maximum(1 + predicted[:, -1], 0.2)) / (1 + raters)
    traits[:, FEATURES] = description.common
    traits[:, ERA] = description.eras
    traits[:, FAME] = np.log((raters + 1) / (arrays["members"][0] + 1))
    traits[:, NICHE] = np.square(traits[:, AUDIENCE]).sum(axis=1)
    return traits


def learn_biases(histories: Histories) -> Biases:
    mean = float(histories.stars.mean()) if len(histories.stars) else USUAL_STARS
    centred = histories.stars - mean
    residuals, sums = centred, np.zeros(histories.n_films, dtype=np.float32)
    for _ in range(3):
        generosity = totals(histories, residuals) / floats(histories.counts + MEMBER_PRIOR)
        fair = centred - np.repeat(generosity, histories.counts)
        sums = histories.matrix(fair).sum(axis=0)
        quality = (sums / floats(histories.popularity + PRIOR_RATINGS[-2]))[histories.films]
        residuals = centred - quality
    return Biases(mean, sums, fair - quality)


def _balanced(
    histories: Histories, values: Floats, power: float, prior: int
) -> tuple[sparse.csr_array, Floats]:
    """The values with heavy raters and popular films scaled down, and the films' scales."""
    film_scale = floats((histories.popularity + prior) ** -power)
    member_scale = floats((histories.counts + prior) ** -power)
    scaled = values * film_scale[histories.films] * np.repeat(member_scale, histories.counts)
    return histories.matrix(scaled), film_scale


def _tastes(histories: Histories) -> tuple[Floats, Floats]:
    """A direction for each film, and each member's taste: the unit sum of their films'."""
    matrix, film_scale = _balanced(histories, floats(histories.stars / 5), 0.35, 4)
    vectors, values = leading_directions(matrix, TASTES)
    spread = 1 / np.sqrt(values + np.float32(1e-6))
    return vectors * spread * film_scale[:, None], unit(matrix @ vectors * spread)


def _opinions(histories: Histories, residuals: Floats) -> Floats:
    """For each film, its residuals summed along each of the main axes of disagreement."""
    matrix, _ = _balanced(histories, residuals, 0.25, 20)
    vectors, _ = leading_directions(matrix, OPINIONS)
    return histories.matrix(residuals).T @ unit(matrix @ vectors)
