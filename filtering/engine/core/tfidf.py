"""TF-IDF over films × features. A film has a feature or doesn't, so every term frequency is 1."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import ratio
from filtering.engine.core.data import Floats


def inverse_frequency(features: sparse.csr_array, *, smooth: bool = False) -> Floats:
    """log(films / films with the feature), or log(1 + that ratio). 0 if no film has the feature."""
    rarity = ratio(features.shape[0], features.sum(axis=0))
    return np.log1p(rarity) if smooth else np.log(np.maximum(rarity, 1))


def tfidf(features: sparse.csr_array, idf: Floats) -> sparse.csr_array:
    """films × features, each row of unit length or empty."""
    return unit_rows(sparse.csr_array(features.multiply(idf[None, :])))


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    return sparse.csr_array(matrix.multiply(ratio(1, lengths)[:, None]))
