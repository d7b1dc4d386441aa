"""Predicted stars: a Bayesian ridge regression for each member, on the traits of their films."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import ABSENT, Floats, Histories, Ints
from filtering.engine.core.method import HIGHEST, LOWEST
from filtering.engine.core.model import Arrays, Prediction
from filtering.engine.hybrid import traits as t
from filtering.engine.hybrid.algebra import floats, unit
from filtering.engine.hybrid.head import between
from filtering.engine.hybrid.members import first_columns

# Before any rating: the variance, in stars², of how far a member leans along each trait.
LEANINGS = {
    "generosity": 0.16,
    "audience": 0.2,
    "opinion": 2.0,
    "features": 0.05,
    "era": 0.02,
    "quality": 0.05,
    "fame": 0.015,
}
EVEN_STARS = 3.5  # predicted stars at which a like is as likely as not
LIKE_SLOPE = 2.0
NOISE = 0.6
NOISE_RATINGS = 12  # a member's own noise is believed once they have about this many ratings
TRUSTED_RATERS = 50
VERDICTS = 1.3
HINDSIGHT = 1.15  # ratings that were trained on look more predictable than new ones
FILM_DOUBT = 1.0  # the variance of a film's quality is this over (its ratings + 6)


def predict_stars(
    arrays: Arrays, rated: Ints, stars: Floats, films: Ints, traits: Floats
) -> Prediction:
    """The stars for `films`, which have these traits, from one who gave `stars` to `rated`.

    A film added since training has the number ABSENT.
    """
    known, expected, doubt = _regressors(arrays, arrays["traits"][rated])
    surprises = stars - expected
    weighted = known.T / (NOISE + doubt)
    evidence = weighted @ surprises
    # NumPy's solver, not SciPy's: each has BLAS threads of its own, and taking turns is slow.
    covariance = np.linalg.inv(weighted @ known + np.eye(known.shape[1], dtype=np.float32))
    leanings = covariance @ evidence
    # 1 for a member who is as predictable as most, and more for an erratic one.
    misfit = surprises @ (surprises / (NOISE + doubt)) - evidence @ leanings
    erratic = (misfit + NOISE_RATINGS) / (len(rated) + NOISE_RATINGS)

    wanted, expected, doubt = _regressors(arrays, traits)
    # What the traits leave unexplained still carries over between close films, such as sequels.
    verdicts = arrays["verdicts"]
    sources, targets = rated < verdicts.shape[1], (films != ABSENT) & (films < verdicts.shape[1])
    unexplained = (surprises - known @ leanings)[sources]
    expected[targets] += VERDICTS * unexplained @ between(verdicts, rated[sources], films[targets])
    variance = (
        HINDSIGHT * erratic * (NOISE + doubt + np.einsum("ij,ij->i", wanted @ covariance, wanted))
    )
    predicted = np.clip(expected + wanted @ leanings, LOWEST, HIGHEST)
    return Prediction(predicted.astype(np.float32), np.sqrt(variance).astype(np.float32))


def learn_star_axes(arrays: Arrays, popularity: Ints) -> Arrays:
    """The head's regressors, turned so that they are uncorrelated over all ratings."""
    regressors, expected, _ = _regressors(arrays, arrays["traits"][: len(popularity)])
    shares = popularity / max(popularity.sum(), 1)
    variances, axes = np.linalg.eigh((regressors.T * shares) @ regressors)
    return {
        "star_axes": floats(regressors @ axes),
        "star_variances": floats(np.maximum(variances, 0)),
        "star_means": expected,
    }


def like_chance(
    arrays: Arrays, rated: Histories, residuals: Floats, generosity: Floats, films: slice | Ints
) -> Floats:
    """members × head `films`: the log of the chance of a like, should they watch it.

    It is `predict_stars` without a solve for each member: their films are taken to be spread
    along each axis as everyone's are.
    """
    axes, means = arrays["star_axes"], arrays["star_means"]
    sums = first_columns(rated, residuals, len(axes)) @ axes
    leanings = sums / (floats(rated.counts[:, None]) * arrays["star_variances"] + 2 * NOISE)
    shortfall = (-LIKE_SLOPE * leanings) @ axes[films].T
    shortfall -= LIKE_SLOPE * means[films]
    shortfall += LIKE_SLOPE * (EVEN_STARS - generosity[:, None])
    np.exp(np.clip(shortfall, -20, 20, out=shortfall), out=shortfall)
    shortfall += 1
    return np.negative(np.log(shortfall, out=shortfall), out=shortfall)


def _regressors(arrays: Arrays, traits: Floats) -> tuple[Floats, Floats, Floats]:
    """Each film's regressors, its stars from an average member, and the variance of those."""
    centred = traits - arrays["usual_traits"]
    raters = np.exp(traits[:, t.FAME]) * float(arrays["members"][0] + 1)
    # The traits of a film with few ratings partly echo the very rating that is to be explained.
    trust = (raters / (raters + TRUSTED_RATERS))[:, None]
    parts = {
        "generosity": np.ones((len(traits), 1), dtype=np.float32),
        "audience": trust * unit(traits[:, t.AUDIENCE]),
        "opinion": trust * traits[:, t.OPINION],
        "features": centred[:, t.FEATURES],
        "era": centred[:, t.ERA],
        "quality": centred[:, [t.QUALITY]],
        "fame": centred[:, [t.FAME]],
    }
    regressors = np.hstack([LEANINGS[name] ** 0.5 * part for name, part in parts.items()])
    return regressors, arrays["mean"] + traits[:, t.QUALITY], floats(FILM_DOUBT / (raters + 5))
