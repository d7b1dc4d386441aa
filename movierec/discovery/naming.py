"""Naming clusters of films.

A name is a rule, such as "crime dramas of the 1970s", which each film either fits or doesn't. A
cluster gets the name that has the most mutual information with it.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from scipy import sparse, special

from movierec.discovery.clustering import SMALLEST_CLUSTER, Array, tf_idf
from movierec.discovery.matrices import FeatureMatrix
from movierec.discovery.wording import BLENDS, SUBJECTS, CollectionName

LONGEST_ERA = 3  # In decades.
# A name's mutual information is multiplied by these, to favour names that read well.
BLEND, LONG_ERA, ERA_ALONE = 1.4, 0.7, 0.4
FORMATS = {"IMAX", "Short"}  # Some sources list these as genres.


class PossibleNames:
    """Every name that enough of these films fit, and which films fit each."""

    def __init__(self, facts: FeatureMatrix) -> None:
        self.vectors = tf_idf(facts.matrix)
        matrix = facts.matrix.tocsc()
        common = np.flatnonzero(matrix.sum(axis=0) >= SMALLEST_CLUSTER)
        having = {facts.features[n]: matrix[:, [n]].toarray().ravel() > 0 for n in common}
        everything = np.ones(matrix.shape[0], dtype=bool)
        qualifiers = [
            ({}, everything),
            *_eras(facts),
            *(({"subject": key}, films) for key, films in having.items() if key[0] in SUBJECTS),
        ]
        self.names: list[CollectionName] = []
        rows = []
        for genres, of_genres in [((), everything), *_genres(having)]:
            for parts, qualified in qualifiers:
                name, fitting = CollectionName(genres, **parts), of_genres & qualified
                if _reads_well(name) and fitting.sum() >= SMALLEST_CLUSTER:
                    self.names.append(name)
                    rows.append(np.flatnonzero(fitting))
        ends = np.cumsum([0, *map(len, rows)])
        films = np.concatenate(rows) if rows else np.zeros(0, dtype=int)
        shape = len(rows), len(everything)
        self.fits = sparse.csr_array((np.ones(len(films)), films, ends), shape)  # Names × films.

    def choose(self, clusters: Sequence[Array], taken: Collection[int] = ()) -> dict[int, Array]:
        """The clusters by the index of their best name. No name is used twice."""
        if not (clusters and self.names):
            return {}
        total = sum(map(len, clusters))
        everywhere = self.fits[:, np.concatenate(clusters)].sum(axis=1)
        appeal = np.array([_appeal(name) for name in self.names])
        chosen: dict[int, Array] = {}
        for cluster in clusters:
            inside = self.fits[:, cluster].sum(axis=1)
            merit = appeal * mutual_information(inside, len(cluster), everywhere, total)
            telling = (inside >= SMALLEST_CLUSTER) & (inside * total > everywhere * len(cluster))
            telling[[*taken, *chosen]] = False
            if telling.any():
                # Simpler names are listed first, so they win a tie.
                chosen[int(np.argmax(np.where(telling, merit.round(9), -1)))] = cluster
        return chosen

    def assign(self, chosen: dict[int, Array]) -> dict[CollectionName, dict[int, float]]:
        """The films of each chosen name, with how typical of it each one is, from 0 to 1.

        A film that fits several names goes to the one whose cluster has facts most like its own.
        So a thriller with a romance in it goes with the thrillers, not with the love stories.
        """
        if not chosen:
            return {}
        typical = np.zeros((len(chosen), self.fits.shape[1]))
        for n, (row, cluster) in enumerate(chosen.items()):
            fitting = self.fits[[row]].indices
            centre = self.vectors[np.intersect1d(cluster, fitting)].sum(axis=0)
            typical[n, fitting] = self.vectors[fitting] @ centre / np.linalg.norm(centre)
        home = np.where(typical.any(axis=0), typical.argmax(axis=0), -1)
        return {
            self.names[row]: {film: typical[n, film] for film in films.tolist()}
            for n, row in enumerate(chosen)
            if len(films := np.flatnonzero(home == n)) >= SMALLEST_CLUSTER
        }


def mutual_information(both: Array, first: int, second: Array, total: int) -> Array:
    """Between two yes-or-no facts, from how often both hold and each holds in `total` cases."""

    def entropy(*counts: Array | int) -> Array:
        return special.entr(np.array(counts, dtype=np.float64) / total).sum(axis=0)

    joint = entropy(both, first - both, second - both, total - first - second + both)
    return entropy(first, total - first) + entropy(second, total - second) - joint


def _genres(having: dict[tuple[str, str], Array]) -> list[tuple[tuple[str, ...], Array]]:
    """Each genre, and each pair of genres that has a word of its own, with its films."""
    genres = {name: films for (kind, name), films in having.items() if kind == "genre"}
    found: list[tuple[tuple[str, ...], Array]] = [
        ((name,), films) for name, films in genres.items() if name not in FORMATS
    ]
    for first, second in map(sorted, BLENDS):
        if first in genres and second in genres:
            found.append(((first, second), genres[first] & genres[second]))
    return found


def _eras(facts: FeatureMatrix) -> list[tuple[dict[str, Any], Array]]:
    """Each run of neighbouring decades, with its films."""
    years = [int(name[:-1]) if kind == "decade" else 0 for kind, name in facts.features]
    decade_of = facts.matrix @ np.array(years)
    decades = sorted(set(years) - {0})
    return [
        ({"era": (first, first + span)}, (decade_of >= first) & (decade_of <= first + span))
        for span in range(0, 10 * LONGEST_ERA, 10)
        for first in decades
        if first + span in decades
    ]


def _reads_well(name: CollectionName) -> bool:
    """A name must say something, and a tag would mostly repeat the genre before it."""
    tagged = name.subject[:1] == ("keyword",)
    return bool(name.genres or name.subject or name.era) and not (tagged and name.genres)


def _appeal(name: CollectionName) -> float:
    """How much more, or less, a reader learns from this kind of name than from a genre."""
    if not (name.genres or name.subject):
        return ERA_ALONE
    blend = BLEND if len(name.genres) == 2 else 1
    return blend * (LONG_ERA if name.era and name.era[1] - name.era[0] > 10 else 1)
