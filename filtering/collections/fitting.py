"""From the site's ratings and facts to named collections, and the picker's panel."""

from typing import NamedTuple

import numpy as np

from filtering.collections.clustering import (
    MOST_FILMS,
    clusters_by_crowd,
    clusters_by_facts,
    clusters_by_likes,
)
from filtering.collections.matrices import feature_matrix, sample_ratings
from filtering.collections.naming import PossibleNames
from filtering.collections.panel_fitting import fit_panel
from filtering.collections.wording import CollectionName
from filtering.crowd.storage import rows_for
from filtering.engine.core.data import Index
from movierec.movies.models import Movie

LARGEST_COLLECTION = 180
TYPICALITY = 2  # How strongly a typical film is put before a well-known one.


class Fitted(NamedTuple):
    collections: list[tuple[CollectionName, list[int]]]  # The best known first, with films' ids.
    panel: bytes | None  # A `RaterPanel`, if the site has enough ratings.


def fit_collections() -> Fitted:
    best_known = Movie.objects.recommendable().order_by("-popularity", "pk")[:MOST_FILMS]
    popularity = dict(best_known.values_list("pk", "popularity"))
    ids = np.array(sorted(popularity), dtype=np.int64)

    ratings = sample_ratings(ids)
    liked = clusters_by_likes(ratings)
    facts = feature_matrix(ids)
    groups = clusters_by_crowd(rows_for(Index(ids), if_used=True)) or liked
    unrated = np.setdiff1d(np.arange(len(ids)), [film for cluster in groups for film in cluster])
    known = np.sqrt([popularity[pk] + 1 for pk in ids.tolist()])
    names = PossibleNames(facts)
    chosen = names.choose([groups, clusters_by_facts(facts.matrix, unrated)], known)

    collections = []
    for name, typical in names.assign(chosen).items():
        merit = {film: known[film] * share**TYPICALITY for film, share in typical.items()}
        films = sorted(merit, key=merit.__getitem__, reverse=True)[:LARGEST_COLLECTION]
        collections.append((-known[films].sum(), name, ids[films].tolist()))
    collections.sort(key=lambda collection: collection[0])
    return Fitted(
        [(name, films) for _known, name, films in collections],
        fit_panel(ratings, liked, ids).to_bytes() if liked else None,
    )
