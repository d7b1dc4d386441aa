"""Film-to-film weights among the most rated films, by EASE (Steck, 2019)."""

from __future__ import annotations

import math

import numpy as np
from scipy import sparse

from filtering.engine.core.data import ABSENT, Floats, Histories, Ints
from filtering.engine.core.model import Arrays, best
from filtering.engine.hybrid.algebra import floats, gram, inverse

# The head is the films that get weights. Up to this many, it is every film with a rating.
SMALL_HEAD = 1024
LARGEST_HEAD = 4096
RATINGS_SHARE = 0.97
WEIGHTS_PER_RATING = 40  # More weights than this cost time and memory, and learn next to nothing.
RIDGE_PER_ROOT_MEMBER = 4.2
RIDGE_BY_POPULARITY = 0.35  # the share of the ridge that grows with a film's ratings
CO_OCCURRENCE_DAMPING = 1.5
NEIGHBOURS = 200  # A sparse film-to-film matrix keeps this many entries for each film.
TILE = 256


def choose_head(popularity: Ints) -> tuple[Ints, Ints]:
    """The films of the head, the most rated first, and each film's place in it or ABSENT."""
    films = np.argsort(-popularity, kind="stable")
    total = int(popularity.sum())
    enough = int(np.searchsorted(np.cumsum(popularity[films]), RATINGS_SHARE * total)) + 1
    size = max(min(enough, math.isqrt(WEIGHTS_PER_RATING * total), LARGEST_HEAD), SMALL_HEAD)
    head = films[: min(size, np.count_nonzero(popularity))]
    places = np.full(len(popularity), ABSENT, dtype=np.int32)
    places[head] = np.arange(len(head))
    return head, places


def learn_ease(histories: Histories, head: Ints, places: Ints) -> tuple[Floats, sparse.csr_array]:
    """The head × head weights as tiles, and the co-occurrences that they were learned from."""
    # Heavy raters are damped, so that they don't drown out the rest.
    counts = np.maximum(histories.counts, 5)
    damping = floats((counts * len(counts) / max(counts.sum(), 1)) ** -0.25)
    values = floats((histories.stars / 5) ** 1.25) * np.repeat(damping, histories.counts)
    together = gram(head_matrix(histories, values, places, len(head)))
    mass = together.diagonal()
    relative = mass * len(mass) / max(mass.sum(), 1e-9)
    ridge = RIDGE_PER_ROOT_MEMBER * len(histories) ** 0.5
    ridges = ridge * (1 + RIDGE_BY_POPULARITY * (relative - 1))
    tiles, damped = _tiles(ease(together, ridges)), mass + CO_OCCURRENCE_DAMPING
    np.fill_diagonal(together, 0)
    return tiles, strongest_shares(together, damped, head, histories.n_films)


def strongest_shares(counts: Floats, totals: Floats, head: Ints, n_films: int) -> sparse.csr_array:
    """head × films: the largest of each row of head × head `counts`, as shares of its total."""
    targets, kept = best(counts, min(NEIGHBOURS, len(head)))
    indptr = np.arange(len(head) + 1, dtype=np.int32) * kept.shape[1]
    parts = ((kept / totals[:, None]).ravel(), head[targets].ravel().astype(np.int32), indptr)
    shares = sparse.csr_array(parts, shape=(len(head), n_films), dtype=np.float32)
    shares.eliminate_zeros()
    return shares


def ease(together: Floats, ridges: Floats | float) -> Floats:
    """films × films: each film's ratings regressed on all the others', from their Gram matrix."""
    weights = inverse(together, ridges)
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
