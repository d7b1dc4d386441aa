"""Film-to-film edges from who rated what."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import pack
from filtering.engine.core.data import Floats, Histories
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats, gram, inverse
from filtering.engine.hybrid.head import SMALL_HEAD, to_tiles
from filtering.engine.hybrid.members import LIKE, first_columns, interest

RIDGE_PER_ROOT_MEMBER = 4.2
RIDGE_BY_POPULARITY = 0.35  # the share of the ridge that grows with a film's ratings
VERDICT_RIDGE = 4.0  # times as strong, as residuals are mostly noise
RAREST = 12  # of each member's liked films, this many tie the tail together
KIN = 8  # edges from each film into the tail


def damping(histories: Histories) -> Floats:
    """A weight for each member, so that heavy raters don't drown out the rest."""
    counts = np.maximum(histories.counts, 5)
    return floats((counts * len(counts) / max(counts.sum(), 1)) ** -0.25)


def head_ratings(histories: Histories, head: int) -> sparse.csr_array:
    """X: members × head."""
    values = interest(histories.stars) * damping(histories)[histories.members]
    return first_columns(histories, values, head)


def learn_taste(ratings: sparse.csr_array, together: Floats, strength: float) -> Arrays:
    """`together` is XᵀX, and `strength` scales the ridge."""
    taste = to_tiles(ridge_edges(ratings, together, ridges(ratings, together, strength)))
    walk = together / (together.diagonal()[:, None] + 1.5)
    np.fill_diagonal(walk, 0)
    return {"taste": taste, "walk": to_tiles(walk)}


def learn_verdicts(histories: Histories, residuals: Floats, head: int, strength: float) -> Arrays:
    """The same regression on stars less their biases, among the best-known films.

    Taste edges say who will watch a film, and these who will rate it above its mean.
    """
    values = residuals * damping(histories)[histories.members]
    ratings = first_columns(histories, values, min(head, SMALL_HEAD))
    together = gram(ratings)
    penalties = ridges(ratings, together, VERDICT_RIDGE * strength)
    return {"verdicts": to_tiles(ridge_edges(ratings, together, penalties))}


def ridges(ratings: sparse.csr_array, together: Floats, strength: float) -> Floats:
    mass = together.diagonal()
    relative = mass * len(mass) / max(mass.sum(), 1e-9)
    ridge = strength * RIDGE_PER_ROOT_MEMBER * ratings.shape[0] ** 0.5
    return ridge * (1 - RIDGE_BY_POPULARITY + RIDGE_BY_POPULARITY * relative)


def ridge_edges(ratings: sparse.csr_array, together: Floats, ridges: Floats) -> Floats:
    """Each film's ratings regressed on all the others' (Steck's EASE)."""
    members, films = ratings.shape
    if 2 * members < films:
        # Woodbury's identity leaves only a member × member matrix to invert.
        scaled = ratings.toarray() / ridges
        edges = scaled.T @ (inverse(ratings @ scaled.T, 1) @ scaled)
        edges /= 1 / ridges - edges.diagonal()
    else:
        edges = inverse(together, ridges)
        edges /= -edges.diagonal()
    np.fill_diagonal(edges, 0)
    return edges


def learn_kin(histories: Histories, head: int) -> Arrays:
    """A few edges from each film into the tail: the walk, among each member's rarest likes."""
    liked = histories.where(histories.stars >= LIKE)
    rare = liked.matrix(np.ones_like(liked.stars)).sorted_indices()
    rare.data[np.arange(rare.nnz) < (liked.indptr[1:] - RAREST)[liked.members]] = 0
    rare.eliminate_zeros()
    shared = (rare.T @ rare).tocoo()
    keep = np.flatnonzero((shared.col >= head) & (shared.col != shared.row) & (shared.data > 1))
    sources, targets = shared.row[keep], shared.col[keep]
    counts = rare.sum(axis=0)
    strengths = (shared.data[keep] - 1) / np.sqrt(counts[sources] * counts[targets])
    order = np.lexsort((targets, -strengths, sources))
    best = order[np.arange(len(order)) - np.searchsorted(sources[order], sources[order]) < KIN]
    edges = sparse.coo_array((strengths[best], (sources[best], targets[best])), shape=shared.shape)
    return pack("kin", edges)
