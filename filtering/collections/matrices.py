"""Ratings and film facts, read from the database into sparse matrices."""

import random
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef
from numpy.typing import NDArray
from scipy import sparse

from movierec.movies.models import FeatureKind, Movie, MovieFeature
from movierec.ratings.models import Rating
from movierec.users.models import User

# The size of the sample, which keeps time and memory the same however large the site grows.
MOST_RATERS = 10_000
MOST_RATINGS = 1_200_000
RATERS_A_QUERY = 500

# Nobody describes a film by a co-producing country or a small part, so only the first count.
MOST_OF_A_KIND: dict[str, int] = {
    FeatureKind.COUNTRY: 1,
    FeatureKind.CAST: 3,
    FeatureKind.WRITER: 0,
}


class FeatureMatrix(NamedTuple):
    matrix: sparse.csr_array  # Films × features, with 1 where the film has the feature.
    features: list[tuple[str, str]]  # The kind and name of each column.


def sample_ratings(film_ids: NDArray[Any]) -> sparse.csr_array:
    """Raters × films, in stars, for a random sample of the raters. `film_ids` must ascend."""
    raters = User.objects.filter(Exists(Rating.objects.filter(user=OuterRef("pk"))))
    everyone = list(raters.order_by("pk").values_list("pk", flat=True))
    total = Movie.objects.count_ratings() or 1
    size = min(len(everyone), MOST_RATERS, max(len(everyone) * MOST_RATINGS // total, 1))
    chosen = sorted(random.Random(0).sample(everyone, size))

    def rows() -> Any:
        for start in range(0, size, RATERS_A_QUERY):
            ratings = Rating.objects.filter(user__in=chosen[start : start + RATERS_A_QUERY])
            yield from ratings.values_list("user", "movie", "half_stars")

    table = np.fromiter(rows(), dtype=np.dtype((np.int64, 3)))
    users, films, half_stars = table[np.isin(table[:, 1], film_ids)].T
    cells = np.searchsorted(chosen, users), np.searchsorted(film_ids, films)
    return sparse.csr_array((half_stars / 2, cells), (size, len(film_ids)), dtype=np.float32)


def feature_matrix(film_ids: NDArray[Any]) -> FeatureMatrix:
    """The descriptive features of these films. `film_ids` must ascend."""
    # The kinds are chosen here, not in SQL, where SQLite would try every feature with every film.
    links = MovieFeature.objects.filter(movie__in=film_ids.tolist())
    rows = [
        (film, kind, name)
        for film, kind, name, position in links.values_list(
            "movie", "feature__kind", "feature__name", "position"
        )
        if kind not in MOST_OF_A_KIND or position < MOST_OF_A_KIND[kind]
    ]
    features = sorted({(kind, name) for _film, kind, name in rows})
    column = {feature: n for n, feature in enumerate(features)}
    cells = (
        np.searchsorted(film_ids, [film for film, _kind, _name in rows]),
        np.array([column[kind, name] for _film, kind, name in rows], dtype=int),
    )
    shape = len(film_ids), len(features)
    return FeatureMatrix(sparse.csr_array((np.ones(len(rows)), cells), shape), features)
