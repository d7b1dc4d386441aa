"""Personal member–feature links: step 2 of the thesis's graph."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Floats, Histories
from movierec.ratings.likes import NEUTRAL_STARS

SATURATION = 20.0  # γ: this many rated films with a feature give a link its full weight
MIN_APPROVAL = 0.3  # T


def signs(histories: Histories) -> Floats:
    """The entries of X: +1 for each rating that is a like, −1 for the others."""
    return np.where(histories.stars > NEUTRAL_STARS, np.float32(1), np.float32(-1))


def edges(histories: Histories, sign: int) -> sparse.csr_array:
    """members × films ones: the graph G+ for a sign of 1, and G− for −1."""
    chosen = histories.where(signs(histories) == sign)
    return chosen.matrix(np.ones(len(chosen.films)))


def feature_links(
    histories: Histories, features: sparse.csr_array, saturation: float = SATURATION
) -> sparse.csr_array:
    """V, members × features: how much each feature matters to each member, up to 1.

    `features` is Y, films × features. Only links that exist, and are not muted, are stored.
    """
    # One complex product gives s = |X|Y and w = XY on the same sparsity pattern.
    ratings = histories.matrix()
    ratings.data = 1 + 1j * signs(histories)
    links = ratings @ features
    seen, approval = links.data.real, links.data.imag / links.data.real
    strength = np.minimum(seen, saturation) / saturation * approval
    links.data = np.where(approval > MIN_APPROVAL, strength, 0).astype(np.float32)
    links = unmuted(links, histories)
    links.eliminate_zeros()
    return links


def unmuted(weights: sparse.csr_array, histories: Histories) -> sparse.csr_array:
    """members × features `weights`, less the links that members have switched off."""
    if histories.muted is None:
        return weights
    return weights - weights.multiply(histories.muted.astype(bool))
