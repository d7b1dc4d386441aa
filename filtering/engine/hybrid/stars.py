"""Predicted stars: a Bayesian ridge regression for each member, on the vectors of their films."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import Floats, Ints
from filtering.engine.core.method import HIGHEST, LOWEST
from filtering.engine.core.model import Prediction
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.ease import ease_between
from filtering.engine.hybrid.films import COLUMNS, FilmVectors
from filtering.engine.hybrid.graph import TrainedGraph

FACTORS = ("audience", "rating_factors")


def predict_stars(
    graph: TrainedGraph, rated: Ints, stars: Floats, films: FilmVectors, positions: Ints
) -> Prediction:
    """The stars for `films` from a member who gave `stars` to the films at `rated`.

    `positions` has the position of each of `films`, or ABSENT for one added since training.
    """
    config, history = graph.config.stars, graph.films.take(rated)
    known, expected, film_variance = _regressors(graph, history)
    deviations = stars - expected
    weighted = known.T / (config.noise + film_variance)
    # NumPy's solver, because SciPy's has its own BLAS threads, which would compete with these.
    covariance = np.linalg.inv(weighted @ known + np.eye(known.shape[1], dtype=np.float32))
    coefficients = covariance @ (weighted @ deviations)
    residuals = deviations - known @ coefficients
    # This is 1 for a member who is as predictable as most, and more for an erratic one.
    misfit = deviations @ (residuals / (config.noise + film_variance))
    noise_scale = (misfit + config.noise_damping) / (len(rated) + config.noise_damping)

    wanted, expected, film_variance = _regressors(graph, films)
    # What the regression leaves unexplained still carries over to close films, such as sequels.
    expected += residuals @ ease_between(graph.arrays, rated, positions)
    uncertainty = np.einsum("ij,ij->i", wanted @ covariance, wanted)
    variance = config.inflation * noise_scale * (config.noise + uncertainty) + film_variance
    # Nobody can give more than five stars, so a prediction nears five only gradually.
    shortfall = HIGHEST - expected - wanted @ coefficients
    shortfall = config.ceiling * np.logaddexp(0, shortfall / config.ceiling)
    predicted = np.maximum(HIGHEST - shortfall, LOWEST)
    return Prediction(floats(predicted), floats(np.sqrt(variance)))


def _regressors(graph: TrainedGraph, films: FilmVectors) -> tuple[Floats, Floats, Floats]:
    """Each film's regressors, its stars from an average member, and the variance of those."""
    config = graph.config.stars
    # The factors of a film with few ratings partly echo the very rating that is to be explained.
    trust = floats(films.raters / (films.raters + config.factor_damping))[:, None]
    parts = [np.full((len(trust), 1), config.bias_variance**0.5, dtype=np.float32)]
    for name, variance in config.prior_variances.items():
        centred = films.vectors[:, COLUMNS[name]] - graph.typical(name)
        parts.append(variance**0.5 * centred * (trust if name in FACTORS else 1))
    film_variance = np.where(films.has_average, *config.film_variances)
    film_variance /= 1 + films.raters / config.film_damping
    return (
        np.hstack(parts),
        graph.arrays["mean"] + films.column("mean_rating"),
        floats(film_variance),
    )
