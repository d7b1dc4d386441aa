"""Choosing the picker's panel of raters. It is apart from `panel`, which must not load SciPy."""

import numpy as np
from scipy import sparse

from filtering.collections.clustering import Array, likes_of, truncated_svd
from filtering.collections.panel import RaterPanel, as_answers
from filtering.engine.core.tfidf import unit_rows

WELL_KNOWN = 200
PANELLISTS = 1500
TASTE_FILMS = 1000


def fit_panel(ratings: sparse.csr_array, clusters: list[Array], ids: Array) -> RaterPanel:
    """From raters × films of stars, its `clusters_by_likes`, and each film's ascending id."""
    cluster_of = np.full(len(ids), -1)
    for number, cluster in enumerate(clusters):
        cluster_of[cluster] = number
    rated = ratings > 0
    most_rated = np.argsort(-rated.sum(axis=0), kind="stable")
    most_rated = most_rated[cluster_of[most_rated] >= 0]
    films = np.sort(most_rated[:WELL_KNOWN])
    raters = np.random.default_rng(0).permutation(np.flatnonzero(rated.sum(axis=1)))
    panellists = ratings[raters[:PANELLISTS]]
    tastes = truncated_svd(unit_rows(likes_of(panellists)[:, most_rated[:TASTE_FILMS]]))
    answers = as_answers(panellists[:, films].toarray().T)
    return RaterPanel(ids[films], cluster_of[films], answers, tastes)
