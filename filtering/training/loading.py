"""From the database into the engine's arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet, Sum
from numpy.typing import NDArray
from scipy import sparse

from filtering.engine.core.data import ABSENT, Content, Histories, Index, TrainingData
from movierec.core.sql import fetch, id_list
from movierec.movies.models import Feature, Movie, MovieFeature
from movierec.ratings.models import MutedFeature, Rating
from movierec.users.models import User

RATINGS_A_QUERY = 2_000_000
ID_BITS = 31
STAR_BITS = 4


@dataclass(frozen=True)
class Site:
    """Everything to train on, and the ids behind its rows and columns."""

    data: TrainingData
    raters: Index
    films: Index
    features: Index


def load_site() -> Site:
    """The listed films, and everyone who has rated one."""
    listed = Movie.objects.listed()
    kinds = dict(Feature.objects.order_by("pk").values_list("pk", "kind"))
    features = Index(list(kinds))
    films, content = load_content(listed, features, np.array(list(kinds.values()), dtype=np.str_))

    people = np.array(User.objects.order_by("pk").values_list("pk", flat=True), dtype=np.int64)
    total = listed.aggregate(total=Sum("rating_count", default=0))["total"]
    groups = np.array_split(people, min(max(len(people), 1), 1 + total // RATINGS_A_QUERY))
    parts = [
        # One plain scan is faster than a range, where it will do.
        _histories(group, films, _span("user_id", group) if len(groups) > 1 else "")
        for group in map(Index, groups)
    ]
    counts = np.concatenate([part.counts for part in parts])
    raters = Index(people[counts > 0])
    histories = Histories(
        indptr=np.concatenate([[0], np.cumsum(counts[counts > 0])]),
        films=np.concatenate([part.films for part in parts]),
        stars=np.concatenate([part.stars for part in parts]),
        times=np.concatenate([part.times for part in parts]),
        n_films=len(films),
        rows=np.arange(len(raters)),
    )
    return Site(TrainingData(histories, content), raters, films, features)


def load_content(
    movies: QuerySet[Movie], features: Index, kinds: NDArray[np.str_]
) -> tuple[Index, Content]:
    """These films, described by those of their features that `features` has."""
    years = dict(movies.order_by("pk").values_list("pk", "year"))
    films = Index(list(years))
    matrix = _links(
        f"{MovieFeature._meta.db_table} {_span('movie_id', films)}", "movie_id", films, features
    )
    return films, Content(matrix, kinds, np.array([year or 0 for year in years.values()], np.int32))


def load_histories(people: Index, *, films: Index, features: Index, raters: Index) -> Histories:
    """These people's ratings as they are now, in the rows and columns of a trained model."""
    theirs = f"WHERE user_id IN {id_list(people.ids.tolist())}"
    muted = _links(f"{MutedFeature._meta.db_table} {theirs}", "user_id", people, features)
    return replace(
        _histories(people, films, theirs),
        rows=raters.positions(people.ids),
        muted=muted if muted.nnz else None,
    )


def _histories(people: Index, films: Index, which: str) -> Histories:
    pairs, values = _columns(
        f"{Rating._meta.db_table} {which}",
        [_pair("user_id", "movie_id"), f"time * {2**STAR_BITS} + half_stars"],
    )
    rows, columns, known = _positions(pairs, people, films)
    times, half_stars = np.divmod(values[known], 2**STAR_BITS)
    shape = (len(people), len(films))
    return Histories.from_ratings(rows, columns, half_stars / 2, times, shape=shape)


def _links(links: str, owner: str, owners: Index, features: Index) -> sparse.csr_array:
    (pairs,) = _columns(links, [_pair(owner, "feature_id")])
    rows, columns, _ = _positions(pairs, owners, features)
    ones = np.ones(len(rows), dtype=np.float32)
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((ones, places), shape=(len(owners), len(features)))


def _span(column: str, index: Index) -> str:
    first, last = index.ids[[0, -1]] if len(index) else (1, 0)
    return f"WHERE {column} BETWEEN {first} AND {last}"


def _pair(first: str, second: str) -> str:
    return f"CAST({first} AS bigint) * {2**ID_BITS} + {second}"


def _positions(pairs: NDArray[np.int64], first: Index, second: Index) -> Sequence[NDArray[Any]]:
    """The row and column of each packed pair that both indexes know, and which pairs those are."""
    rows = first.positions(pairs >> ID_BITS)
    columns = second.positions(pairs & (2**ID_BITS - 1))
    known = (rows != ABSENT) & (columns != ABSENT)
    return rows[known], columns[known], known


def _columns(rows: str, expressions: list[str]) -> list[NDArray[np.int64]]:
    """Integer expressions over some rows (what follows FROM), each as an array.

    The database joins each into one string, several times faster than a Python tuple a row.
    """
    join = "group_concat({})" if connection.vendor == "sqlite" else "string_agg(({})::text, ',')"
    (texts,) = fetch(f"SELECT {', '.join(map(join.format, expressions))} FROM {rows}")
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]
