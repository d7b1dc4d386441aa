"""Which films are alike."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Floats, Ints
from filtering.engine.core.plots import centred_plots, cosines, mean_plot
from filtering.engine.core.tfidf import inverse_frequency
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import SimilarConfig
from filtering.engine.hybrid.films import COLUMNS, KINDS, kind_totals
from filtering.engine.hybrid.graph import TrainedGraph


def feature_vectors(content: Content, kinds: Ints, config: SimilarConfig) -> sparse.csr_array:
    """films × features: the product of two rows is a weighted sum of each kind's TF-IDF cosine."""
    features = content.features.astype(np.float32)
    idf = inverse_frequency(features, smooth=True)[features.indices]
    by_kind = floats([config.kinds[kind] for kind in KINDS])
    by_kind[KINDS.index("word")] *= 1 if content.plots is None else config.words_beside_plot
    weights = by_kind[kinds[features.indices]]
    shared = features.sum(axis=0)[features.indices] > 1
    features.data = shared * idf * np.sqrt(weights / kind_totals(features, kinds, np.square(idf)))
    features.eliminate_zeros()
    return features


def similarity(graph: TrainedGraph, features: sparse.csr_array, films: Ints) -> Floats | None:
    """How far each film shares these films' features, plots, eras and audiences, on average."""
    vectors, arrays, config = graph.films.vectors, graph.arrays, graph.config.similar
    trust = floats(graph.films.raters / (graph.films.raters + config.damping))
    own_features = features[films].mean(axis=0)
    if not (own_features.any() or trust[films].max() >= 0.5):
        return None  # Its year alone would make it like every film of that time.
    fame, rating = graph.films.column("fame"), graph.films.column("mean_rating")
    eras, audiences = vectors[:, COLUMNS["eras"]], vectors[:, COLUMNS["audience"]]
    result = config.era * eras @ eras[films].mean(axis=0) + features @ floats(own_features)
    result += config.fame * fame + config.rating * rating
    # The small numbers keep a film with next to no audience or weights from being scaled up.
    scale = trust / np.sqrt(graph.films.column("niche") + 0.02)
    result += config.audience * scale * (audiences @ (scale[films] @ audiences[films])) / len(films)
    tastes = vectors[:, COLUMNS["crowd_tastes"]]
    result += config.crowd * (tastes @ tastes[films].mean(axis=0))
    if "plots" in arrays:
        result += config.plot * cosines(arrays["plots"], mean_plot(arrays["plots"], films))[:, 0]
    head = arrays["head"]
    for film in films[arrays["head_places"][films] >= 0]:
        weights = arrays["ease"][:, arrays["head_places"][film]].ravel()[: len(head)]
        result[head] += config.ease * trust[film] * weights / max(weights.max(), 0.03) / len(films)
    return result


def likeness(graph: TrainedGraph, features: sparse.csr_array, some: Ints, others: Ints) -> Floats:
    """some × others, by their features, plots and crowd alone."""
    config, tastes = graph.config.similar, graph.films.vectors[:, COLUMNS["crowd_tastes"]]
    result = (features[some] @ features[others].T).toarray()
    result += config.crowd * tastes[some] @ tastes[others].T
    if (plots := graph.arrays.get("plots")) is not None:
        result += config.plot * cosines(plots[some], centred_plots(plots, others))
    return result
