"""Film-to-film weights among the most rated films, by EASE (Steck, 2019)."""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, Floats, Histories, Ints
from filtering.engine.core.method import HIGHEST
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats, gram, inverse
from filtering.engine.hybrid.config import NeighbourConfig

TILE = 256


def choose_head(popularity: Ints, config: NeighbourConfig) -> tuple[Ints, Ints]:
    """The head, which is the most rated films in order, and each film's place in it or ABSENT."""
    films = np.argsort(-popularity, kind="stable")
    total = int(popularity.sum())
    enough = int(np.searchsorted(np.cumsum(popularity[films]), config.head_share * total)) + 1
    size = np.clip(min(enough, math.isqrt(config.weights_per_rating * total)), *config.head_range)
    head = films[: min(size, np.count_nonzero(popularity))]
    places = np.full(len(popularity), ABSENT, dtype=np.int32)
    places[head] = np.arange(len(head))
    return head, places


def learn_ease(histories: Histories, head: Ints, places: Ints, config: NeighbourConfig) -> Floats:
    """The head × head weights, as tiles."""
    counts = np.maximum(histories.counts, 5)
    damping = floats((counts * len(counts) / max(counts.sum(), 1)) ** -config.activity_power)
    values = floats((histories.stars / HIGHEST) ** config.stars_power)
    values *= np.repeat(damping, histories.counts)
    products = gram(head_matrix(histories, values, places, len(head)))
    mass = products.diagonal()
    relative = mass * len(mass) / max(mass.sum(), 1e-9)
    ridge = config.ridge * len(histories) ** 0.5
    ridges = ridge * (1 + config.ridge_by_popularity * (relative - 1))
    return _tiles(ease(products, ridges))


def ease(products: Floats, ridges: Floats | float) -> Floats:
    """films × films: each film's ratings regressed on all the others', from their Gram matrix."""
    weights = inverse(products, ridges)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    return weights


def head_matrix(histories: Histories, values: Floats, places: Ints, size: int) -> sparse.csr_array:
    """members × head, from one value per rating. `places` is each film's place in the head."""
    columns = places[histories.films]
    keep = np.flatnonzero((columns != ABSENT) & (values != 0))
    indptr = np.searchsorted(keep, histories.indptr).astype(np.int32)
    parts = (floats(values[keep]), columns[keep], indptr)
    return sparse.csr_array(parts, shape=(len(histories), size))


def ease_scores(profiles: sparse.csr_array, tiles: Floats) -> Floats:
    """members × head."""
    size = tiles.shape[1]
    scores = np.empty((profiles.shape[0], size), dtype=np.float32)
    for tile, start in zip(tiles, range(0, size, TILE), strict=True):
        scores[:, start : start + TILE] = (profiles @ tile)[:, : size - start]
    return scores


def ease_between(arrays: Arrays, sources: Ints, targets: Ints) -> Floats:
    """sources × targets weights, which are 0 for a film that is ABSENT or outside the head."""
    rows, columns = (
        np.where(films == ABSENT, ABSENT, arrays["head_places"][films])
        for films in (sources, targets)
    )
    weights = np.zeros((len(rows), len(columns)), dtype=np.float32)
    cells = np.ix_(rows != ABSENT, columns != ABSENT)
    rows, columns = rows[cells[0]], columns[cells[1]]
    weights[cells] = arrays["ease"][columns // TILE, rows, columns % TILE]
    return weights


def _tiles(weights: Floats) -> Floats:
    """The weights as strips of columns, each small enough to stay in the processor's cache."""
    size = len(weights)
    tiles = np.zeros((-(-size // TILE), size, TILE), dtype=np.float32)
    for tile, start in zip(tiles, range(0, size, TILE), strict=True):
        tile[:, : size - start] = weights[:, start : start + TILE]
    return tiles
