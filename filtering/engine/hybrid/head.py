"""The head: the most rated films, which have a dense edge between every two.

Inside the model films are numbered by falling popularity, so the head is the first numbers.
"""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Floats, Ints

SMALL_HEAD = 1024  # up to this many, every rated film is in the head
LARGEST_HEAD = 4096
RATINGS_SHARE = 0.97
FEWEST_RATINGS = 4
EDGES_A_RATING = 80  # beyond this, more edges cost time and memory but learn next to nothing
TILE = 256
# Scores are measured against this many of the most rated films.
REFERENCE = TILE


def head_size(popularity: Ints) -> int:
    """`popularity` is in falling order."""
    enough = int(np.searchsorted(np.cumsum(popularity), RATINGS_SHARE * popularity.sum())) + 1
    affordable = math.isqrt(EDGES_A_RATING * int(popularity.sum()))
    worthwhile = min(enough, affordable, int(np.sum(popularity >= FEWEST_RATINGS)), LARGEST_HEAD)
    return max(worthwhile, min(int(np.sum(popularity > 0)), SMALL_HEAD))


def to_tiles(edges: Floats) -> Floats:
    """source × target edges as strips of targets, each small enough to stay in the CPU's cache."""
    size = len(edges)
    tiles = np.zeros((-(-size // TILE), size, TILE), dtype=np.float32)
    for tile, start in zip(tiles, range(0, size, TILE), strict=True):
        tile[:, : size - start] = edges[:, start : start + TILE]
    return tiles


def between(tiles: Floats, sources: Ints, targets: Ints) -> Floats:
    """sources × targets edges."""
    return tiles[targets // TILE, sources[:, None], targets % TILE]


def follow(weights: sparse.csr_array, tiles: Floats, extra: Ints | None = None) -> Floats:
    """members × sources `weights`, times the edges.

    The result covers every target or, given `extra`, the reference films and then those.
    """
    size = tiles.shape[1]
    width = size if extra is None else min(REFERENCE, size)
    shape = (weights.shape[0], width + (0 if extra is None else len(extra)))
    if not weights.nnz:
        return np.zeros(shape, dtype=np.float32)
    result = np.empty(shape, dtype=np.float32)
    for start in range(0, width, TILE):
        end = min(start + TILE, width)
        result[:, start:end] = (weights @ tiles[start // TILE])[:, : end - start]
    if extra is not None and len(extra):
        sources = np.flatnonzero(np.bincount(weights.indices))
        edges = np.zeros((size, len(extra)), dtype=np.float32)
        edges[sources] = between(tiles, sources, np.minimum(extra, size - 1)) * (extra < size)
        result[:, width:] = weights @ edges
    return result
