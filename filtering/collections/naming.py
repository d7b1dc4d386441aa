"""Naming clusters of films.

A name is a rule, such as "crime dramas of the 1970s", which each film either fits or doesn't. A
cluster gets the name that has the most mutual information with it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse, special

from filtering.collections.clustering import SMALLEST_CLUSTER, Array, tf_idf
from filtering.collections.matrices import FeatureMatrix
from filtering.collections.wording import BLENDS, LAST_CLASSIC_DECADE, SUBJECTS, CollectionName
from filtering.engine.core.tfidf import unit_rows

MOST_NAMES = 30
MOST_CLUSTERS_NAMED = 25
COMMONEST_SUBJECT = 0.5  # A country that most of the films come from tells a reader nothing.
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
        subjects = {
            feature: films
            for feature, films in having.items()
            if feature[0] in SUBJECTS and films.mean() <= COMMONEST_SUBJECT
        }
        qualifiers = [
            ({}, everything),
            *_eras(facts),
            *(({"subject": key}, films) for key, films in subjects.items()),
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

    def choose(self, clusterings: Sequence[Sequence[Array]], popularity: Array) -> list[int]:
        """The indexes of the best names for the best-known clusters. No two names overlap much."""
        if not self.names:
            return []
        appeal = np.array([_appeal(name) for name in self.names])
        merits = []
        for clusters in filter(None, clusterings):
            total = sum(map(len, clusters))
            everywhere = self.fits[:, np.concatenate(clusters)].sum(axis=1)
            for cluster in clusters:
                inside, size = self.fits[:, cluster].sum(axis=1), len(cluster)
                telling = (inside >= SMALLEST_CLUSTER) & (inside * total > everywhere * size)
                merit = telling * appeal * mutual_information(inside, size, everywhere, total)
                merits.append((popularity[cluster].sum(), merit.round(9)))
        chosen: list[int] = []
        free = np.ones(len(self.names), dtype=bool)

        def take_best(merit: Array) -> None:
            if (merit * free).any():
                # Simpler names are listed first, so they win a tie.
                chosen.append(int(np.argmax(merit * free)))
                free[[_overlap(name, self.names[chosen[-1]]) for name in self.names]] = False

        for _known, merit in sorted(merits, key=lambda each: -each[0])[:MOST_CLUSTERS_NAMED]:
            take_best(merit)
        # The rest of the names go to well-known films that fit none so far.
        for _ in range(MOST_NAMES - len(chosen) if chosen else 0):
            left = self.fits[chosen].sum(axis=0) == 0
            enough = self.fits @ left.astype(int) >= SMALLEST_CLUSTER
            take_best(enough * appeal * (self.fits @ (left * popularity)))
        return chosen

    def assign(self, chosen: Sequence[int]) -> dict[CollectionName, dict[int, float]]:
        """The films of each chosen name, with how typical of it each one is, from 0 to 1.

        A film that fits several names goes to the one whose films have facts most like its own.
        So a thriller with a romance in it goes with the thrillers, not with the love stories.
        """
        if not chosen:
            return {}
        fits = self.fits[chosen]
        typical = fits.multiply(unit_rows(fits @ self.vectors) @ self.vectors.T).toarray()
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
    """An era alone only says something of old films, and a tag would mostly repeat a genre."""
    if name.genres:
        return name.subject[:1] != ("keyword",)
    return bool(name.subject or (name.era and name.era[1] <= LAST_CLASSIC_DECADE))


def _overlap(first: CollectionName, second: CollectionName) -> bool:
    """Whether the names differ only by their eras, and those meet."""
    if (first.genres, first.subject) != (second.genres, second.subject):
        return False
    if not (first.era and second.era):
        return True
    return first.era[0] <= second.era[1] and second.era[0] <= first.era[1]


def _appeal(name: CollectionName) -> float:
    """How much more, or less, a reader learns from this kind of name than from a genre."""
    if not (name.genres or name.subject):
        return ERA_ALONE
    blend = BLEND if len(name.genres) == 2 else 1
    return blend * (LONG_ERA if name.era and name.era[1] - name.era[0] > 10 else 1)
