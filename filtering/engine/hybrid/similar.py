"""Which films are alike."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Ints
from filtering.engine.core.model import best
from filtering.engine.core.tfidf import inverse_frequency
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import SimilarConfig
from filtering.engine.hybrid.films import COLUMNS, KINDS, kind_totals
from filtering.engine.hybrid.graph import TrainedGraph


def feature_vectors(content: Content, kinds: Ints, config: SimilarConfig) -> sparse.csr_array:
    """films × features: the product of two rows is a weighted sum of each kind's TF-IDF cosine."""
    features = content.features.astype(np.float32)
    idf = inverse_frequency(features, smooth=True)[features.indices]
    weights = floats([config.kinds[kind] for kind in KINDS])[kinds[features.indices]]
    shared = features.sum(axis=0)[features.indices] > 1
    features.data = shared * idf * np.sqrt(weights / kind_totals(features, kinds, np.square(idf)))
    features.eliminate_zeros()
    return features


def similar(graph: TrainedGraph, features: sparse.csr_array, film: int, n: int) -> Ints:
    """Films that share this one's features, era and audience, most alike first."""
    vectors, arrays, config = graph.films.vectors, graph.arrays, graph.config.similar
    own = vectors[film]
    eras, audience = (vectors[:, COLUMNS[k]] @ own[COLUMNS[k]] for k in ("eras", "audience"))
    fame, rating = graph.films.column("fame"), graph.films.column("mean_rating")
    similarity = config.era * eras + config.fame * fame + config.rating * rating
    trust = floats(graph.films.raters / (graph.films.raters + config.damping))
    # The small numbers keep a film with next to no audience or weights from being scaled up.
    scale = trust / np.sqrt(graph.films.column("niche") + 0.02)
    similarity = similarity + config.audience * audience * scale * scale[film]
    similarity += features @ features[[film]].toarray()[0]
    head = arrays["head"]
    if (place := arrays["head_places"][film]) >= 0:
        weights = arrays["ease"][:, place].ravel()[: len(head)]
        similarity[head] += config.ease * trust[film] * weights / max(weights.max(), 0.03)
    similarity[film] = -np.inf
    return best(similarity[None], min(n, len(vectors) - 1)).films[0]
