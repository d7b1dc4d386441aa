"""Grouping films by who likes them, or by their facts where too few people have rated them."""

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.linalg import svds

from filtering.collections.panel import Array
from filtering.engine.core.tfidf import inverse_frequency, tfidf, unit_rows
from filtering.engine.hybrid.crowd import COUNT, TASTES
from movierec.ratings.likes import NEUTRAL_STARS

MOST_FILMS = 3000  # Ward's clustering holds the distance between every two films.
FEWEST_LIKES = 5  # Fewer say little about a film, and too much about who gave them.
FEWEST_IN_A_CROWD = 50
DIMENSIONS = 24
MOST_CLUSTERS = 30
SMALLEST_CLUSTER = 4


def clusters_by_likes(ratings: sparse.csr_array) -> list[Array]:
    """The columns of a raters × films matrix of stars, grouped by who likes the same films."""
    likes = likes_of(ratings)
    fans = likes.sum(axis=0)
    films = np.flatnonzero(fans >= FEWEST_LIKES)
    return _clusters(unit_rows(likes[:, films]).T.tocsr(), films)


def clusters_by_crowd(rows: Array | None) -> list[Array]:
    """The films that a borrowed crowd knows, grouped by who likes them there."""
    if rows is None:
        return []
    films = np.flatnonzero(rows[:, COUNT] >= FEWEST_IN_A_CROWD)
    return _clusters(sparse.csr_array(rows[films, TASTES]), films)


def clusters_by_facts(features: sparse.csr_array, films: Array) -> list[Array]:
    """These rows of a films × features matrix, grouped by the TF-IDF of their features."""
    vectors = tf_idf(features[films])
    described = np.flatnonzero(vectors.sum(axis=1))
    return _clusters(vectors[described], films[described])


def tf_idf(features: sparse.csr_array) -> sparse.csr_array:
    """Each film's features at unit length, less those that too few films share."""
    shared = features[:, np.flatnonzero(features.sum(axis=0) >= SMALLEST_CLUSTER)]
    return tfidf(shared, inverse_frequency(shared, smooth=True))


def likes_of(ratings: sparse.csr_array) -> sparse.csr_array:
    return (ratings > NEUTRAL_STARS).astype(np.float32)


def truncated_svd(matrix: sparse.csr_array) -> Array:
    """Each row in at most DIMENSIONS numbers, which keep the angles between rows well."""
    if min(matrix.shape) <= 2 * DIMENSIONS:
        left, sizes, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        left, sizes, _ = svds(matrix, DIMENSIONS, v0=np.ones(min(matrix.shape)))
    return (left * sizes)[:, :DIMENSIONS].astype(np.float32)


def _clusters(vectors: sparse.csr_array, films: Array) -> list[Array]:
    """Ward's clustering of the films, by the angles between their rows. Large ones come first."""
    if len(films) < 2 * SMALLEST_CLUSTER:
        return []
    embedded = truncated_svd(unit_rows(vectors))
    embedded /= np.maximum(np.linalg.norm(embedded, axis=1, keepdims=True), 1e-9)
    wanted = min(MOST_CLUSTERS, round(np.sqrt(len(films)) / 1.2), len(films) // 10)
    labels = hierarchy.fcluster(hierarchy.ward(embedded), max(wanted, 2), criterion="maxclust")
    clusters = [films[labels == label] for label in np.unique(labels)]
    return sorted((c for c in clusters if len(c) >= SMALLEST_CLUSTER), key=len, reverse=True)
