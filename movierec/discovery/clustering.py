"""Films grouped by who likes them, and the features that tell each group from the rest."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.cluster import hierarchy
from scipy.sparse.linalg import svds

from filtering.engine.core.data import Floats, Histories, Ints, Mask
from filtering.engine.core.links import edges

MOST_FILMS = 3000  # Ward's method holds the distance between every two
FEWEST_LIKES = 5  # fewer say little about a film, and too much about who gave them
DIMENSIONS = 24
MOST_CLUSTERS = 30
SMALLEST_CLUSTER = 4
FEWEST_HOLDERS = 3  # films of a cluster that must have a feature before it can name them
MOST_TRAITS = 20


class Trait(NamedTuple):
    """A feature that is more common in a cluster than outside it."""

    feature: int
    information: float  # mutual information with being in the cluster, in nats
    holders: Mask  # which of the cluster's films have it


def cluster_films(histories: Histories) -> list[Ints]:
    """The films of each cluster, the most representative first. Well-liked clusters come first."""
    likes = edges(histories, 1)
    fans = likes.sum(axis=0)
    films = np.argsort(-fans, kind="stable")[: min(MOST_FILMS, (fans >= FEWEST_LIKES).sum())]
    if len(films) < 2 * SMALLEST_CLUSTER:
        return []
    places = _film_places(likes[:, films], fans[films])
    wanted = min(MOST_CLUSTERS, round(np.sqrt(len(films)) / 1.2), len(films) // 10)
    labels = hierarchy.fcluster(hierarchy.ward(places), max(wanted, 2), criterion="maxclust")
    clusters = []
    for label in np.unique(labels):
        inside = labels == label
        centre = places[inside].mean(axis=0)
        typical = np.maximum(places[inside] @ centre, 0) ** 2
        order = np.argsort(-typical * np.sqrt(fans[films[inside]]), kind="stable")
        clusters.append(films[inside][order])
    kept = [cluster for cluster in clusters if len(cluster) >= SMALLEST_CLUSTER]
    return sorted(kept, key=lambda cluster: -fans[cluster].sum())


def traits(clusters: list[Ints], features: sparse.csr_array) -> list[list[Trait]]:
    """Each cluster's most informative features, best first. `features` is films × features."""
    total = sum(map(len, clusters))
    everywhere = features[np.concatenate(clusters)].sum(axis=0)
    found = []
    for cluster in clusters:
        films = features[cluster]
        size, inside = films.shape[0], films.sum(axis=0)
        information = mutual_information(inside, size, everywhere, total)
        telling = np.flatnonzero((inside >= FEWEST_HOLDERS) & (inside * total > everywhere * size))
        best = telling[np.argsort(-information[telling], kind="stable")[:MOST_TRAITS]]
        holders = films[:, best].toarray().T > 0
        found.append(
            [Trait(int(f), float(information[f]), h) for f, h in zip(best, holders, strict=True)]
        )
    return found


def mutual_information(both: Floats, first: int, second: Floats, total: int) -> Floats:
    """Between two yes-or-no facts, from how often both hold and each holds in `total` cases."""

    def entropy(*counts: Floats | int) -> Floats:
        return special.entr(np.array(counts, dtype=np.float64) / total).sum(axis=0)

    joint = entropy(both, first - both, second - both, total - first - second + both)
    return entropy(first, total - first) + entropy(second, total - second) - joint


def principal_rows(matrix: sparse.csr_array) -> Floats:
    """Each row in at most DIMENSIONS numbers that keep the angles between rows well."""
    if min(matrix.shape) <= 2 * DIMENSIONS:
        left, sizes, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    else:
        left, sizes, _ = svds(matrix, DIMENSIONS, v0=np.ones(min(matrix.shape)))
    return (left * sizes)[:, :DIMENSIONS].astype(np.float32)


def evened(likes: sparse.csr_array) -> sparse.csr_array:
    """Each member's likes at unit length, so that those who like everything don't dominate."""
    return sparse.diags_array(1 / np.sqrt(np.maximum(likes.sum(axis=1), 1))) @ likes


def _film_places(likes: sparse.csr_array, fans: Floats) -> Floats:
    """Unit vectors, close together for films that the same people like."""
    places = principal_rows((evened(likes) @ sparse.diags_array(1 / np.sqrt(fans))).T.tocsr())
    return places / np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-9)
