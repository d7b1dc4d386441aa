"""Predicted stars: a Bayesian ridge regression for each member, on the vectors of their films."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import Floats, Ints
from filtering.engine.core.method import HIGHEST, LOWEST
from filtering.engine.core.model import Prediction
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.collaborative import FILM_DAMPING
from filtering.engine.hybrid.ease import ease_between
from filtering.engine.hybrid.films import COLUMNS, FilmVectors
from filtering.engine.hybrid.graph import TrainedGraph

# The prior variance of a member's coefficients: of their bias, and on each group of columns.
BIAS_VARIANCE = 0.2
PRIOR_VARIANCES = {
    "audience": 1.6,
    "rating_factors": 2.0,
    "categories": 0.035,
    "eras": 0.03,
    "mean_rating": 0.05,
    "fame": 0.01,
}
FACTORS = ("audience", "rating_factors")
NOISE = 0.6  # the variance of a usual member's stars around the best prediction
NOISE_DAMPING = 12  # A member's own noise is believed once they have about this many ratings.
# The variance of an unrated film's mean rating, with and without an outside average.
FILM_VARIANCES = (0.12, 0.5)
TRUSTED_RATERS = 50
NEIGHBOURS_WEIGHT = 1.0
CEILING = 0.25  # in stars
OPTIMISM = 1.1  # Ratings that were trained on look more predictable than new ones.


def predict_stars(
    graph: TrainedGraph, rated: Ints, stars: Floats, films: FilmVectors, positions: Ints
) -> Prediction:
    """The stars for `films` from a member who gave `stars` to the films at `rated`.

    `positions` has the position of each of `films`, or ABSENT for one added since training.
    """
    history = graph.films.take(rated)
    known, expected, doubt = _regressors(graph, history)
    surprises = stars - expected
    weighted = known.T / (NOISE + doubt)
    # This is NumPy's solver and not SciPy's, whose own BLAS threads make taking turns slow.
    covariance = np.linalg.inv(weighted @ known + np.eye(known.shape[1], dtype=np.float32))
    coefficients = covariance @ (weighted @ surprises)
    residuals = surprises - known @ coefficients
    # This is 1 for a member who is as predictable as most, and more for an erratic one.
    erratic = (surprises @ (residuals / (NOISE + doubt)) + NOISE_DAMPING) / (
        len(rated) + NOISE_DAMPING
    )

    wanted, expected, doubt = _regressors(graph, films)
    # What the regression leaves unexplained still carries over to close films, such as sequels.
    expected += NEIGHBOURS_WEIGHT * residuals @ ease_between(graph.arrays, rated, positions)
    uncertainty = np.einsum("ij,ij->i", wanted @ covariance, wanted)
    variance = OPTIMISM * erratic * (NOISE + uncertainty) + doubt
    # Nobody can give more than five stars, so a prediction nears five only gradually.
    shortfall = CEILING * np.logaddexp(0, (HIGHEST - expected - wanted @ coefficients) / CEILING)
    predicted = np.maximum(HIGHEST - shortfall, LOWEST)
    return Prediction(floats(predicted), floats(np.sqrt(variance)))


def _regressors(graph: TrainedGraph, films: FilmVectors) -> tuple[Floats, Floats, Floats]:
    """Each film's regressors, its stars from an average member, and the variance of those."""
    # The factors of a film with few ratings partly echo the very rating that is to be explained.
    trust = floats(films.raters / (films.raters + TRUSTED_RATERS))[:, None]
    parts = [np.full((len(trust), 1), BIAS_VARIANCE**0.5, dtype=np.float32)]
    for name, variance in PRIOR_VARIANCES.items():
        centred = films.vectors[:, COLUMNS[name]] - graph.typical(name)
        parts.append(variance**0.5 * centred * (trust if name in FACTORS else 1))
    doubt = np.where(films.has_average, *FILM_VARIANCES) / (1 + films.raters / FILM_DAMPING * 3)
    return np.hstack(parts), graph.arrays["mean"] + films.column("mean_rating"), floats(doubt)
