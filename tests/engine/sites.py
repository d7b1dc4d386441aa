"""Small data sets for testing the methods."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, Content, Histories, TrainingData

# X is Table 2.3 of the thesis.
THESIS_X = np.array([[1, -1, 0, 1, 1], [0, 1, 1, -1, 0], [1, 1, -1, 0, -1], [1, -1, 1, 0, 0]])
THESIS_Y = np.array([[1, 0, 1, 1, 0], [0, 1, 0, 1, 1]]).T


def histories_of(stars):
    """From a members × films table, where 0 is no rating."""
    stars = np.asarray(stars)
    members, films = np.nonzero(stars)
    return Histories.from_ratings(members, films, stars[members, films], shape=stars.shape)


def strangers(stars):
    """Members who joined after training."""
    return replace(histories_of(stars), rows=np.full(len(stars), ABSENT))


def content_of(features):
    films, count = np.shape(features)
    matrix = sparse.csr_array(np.asarray(features, dtype=np.float32))
    return Content(matrix, np.full(count, "genre"), np.zeros(films, dtype=np.int32))


def site(stars, features=None):
    histories = histories_of(stars)
    content = content_of(np.zeros((histories.n_films, 0)) if features is None else features)
    return TrainingData(histories, content)


def thesis_site():
    return site(np.choose(THESIS_X + 1, [2, 0, 5]), THESIS_Y)


def tasteful_tables(members=40, films=30, density=0.5, seed=0):
    """Stars and features, where members' tastes for the features decide the stars."""
    rng = np.random.default_rng(seed)
    features = rng.random((films, 6)) < 0.3
    liking = rng.normal(size=(members, 6)) @ features.T + rng.normal(0, 0.5, films)
    stars = np.clip(np.round(2 * (3.3 + liking + rng.normal(0, 0.3, liking.shape))) / 2, 0.5, 5)
    return stars * (rng.random(stars.shape) < density), features.astype(float)


def tasteful_site(**shape):
    return site(*tasteful_tables(**shape))


def every_pair(histories):
    return np.indices((len(histories), histories.n_films)).reshape(2, -1)
