"""Which films are alike."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Ints
from filtering.engine.core.model import best
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.films import COLUMNS, KINDS
from filtering.engine.hybrid.graph import TrainedGraph

# What it is worth to share all of a film's features of each kind.
KIND_WEIGHTS = {
    "genre": 1.0,
    "keyword": 0.5,
    "country": 0.3,
    "director": 0.4,
    "writer": 0.35,
    "cast": 1.0,
    "word": 1.5,
    "decade": 0.0,
}
ERA_WEIGHT = 0.35
# Of two films that are equally alike, the better known and better liked is the more useful.
FAME_WEIGHT = 0.06
RATING_WEIGHT = 0.1
AUDIENCE_WEIGHT = 0.7
EASE_WEIGHT = 0.5


def tfidf(content: Content, kinds: Ints) -> sparse.csr_array:
    """films × features, scaled so that the product of two rows is a weighted sum of cosines."""
    features = content.features.astype(np.float32)
    films = np.bincount(features.indices, minlength=features.shape[1])[features.indices]
    rarity = np.log1p(features.shape[0] / films)
    kind_of = kinds[features.indices]
    cells = np.repeat(np.arange(features.shape[0]), np.diff(features.indptr)) * len(KINDS) + kind_of
    weights = floats([KIND_WEIGHTS[kind] for kind in KINDS])[kind_of]
    values = rarity * np.sqrt(weights / np.bincount(cells, np.square(rarity))[cells])
    features.data = floats(values * (films > 1))
    features.eliminate_zeros()
    return features


def similar(graph: TrainedGraph, features: sparse.csr_array, film: int, n: int) -> Ints:
    """Films that share this one's features, era and audience, most alike first."""
    vectors, arrays = graph.films.vectors, graph.arrays
    own = vectors[film]
    eras, audience = (vectors[:, COLUMNS[k]] @ own[COLUMNS[k]] for k in ("eras", "audience"))
    fame, rating = graph.films.column("fame"), graph.films.column("mean_rating")
    likeness = ERA_WEIGHT * eras + FAME_WEIGHT * fame + RATING_WEIGHT * rating
    # A film that few have rated has an audience by chance, which is not to be believed.
    raters = graph.films.raters
    scale = floats(raters / (raters + 10)) / np.sqrt(graph.films.column("niche") + 0.02)
    likeness = likeness + AUDIENCE_WEIGHT * audience * scale * scale[film]
    likeness += features @ features[[film]].toarray()[0]
    head = arrays["head"]
    if (place := arrays["head_places"][film]) >= 0:
        weights = arrays["ease"][:, place].ravel()[: len(head)]
        trust = raters[film] / (raters[film] + 10)
        likeness[head] += EASE_WEIGHT * trust * weights / max(weights.max(), 0.03)
    likeness[film] = -np.inf
    return best(likeness[None], min(n, len(vectors) - 1)).films[0]
