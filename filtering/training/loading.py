"""Reading the database into the engine's arrays. This is bulk work, so some of it is plain SQL."""

import calendar
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.db.models import Q, QuerySet
from numpy.typing import NDArray
from scipy import sparse

from filtering.crowd.storage import rows_for
from filtering.engine.core.data import (
    ABSENT,
    Action,
    Content,
    Histories,
    ImplicitFeedback,
    Index,
    Ints,
    TrainingData,
    UnlistedFilms,
)
from filtering.engine.hybrid.config import HybridConfig
from filtering.engine.hybrid.crowd import uses_crowd
from filtering.engine.hybrid.threads import in_parallel
from filtering.models import Crowd
from filtering.training.plot_features import LOWEST_WORD_ID, phrase_ids, word_ids
from movierec.catalogue.encoding.services import is_on
from movierec.core.encoder import DIMENSIONS
from movierec.core.sql import fetch, id_list
from movierec.movies.models import Feature, Movie, MovieFeature
from movierec.opinions.queries import clear_opinions
from movierec.ratings.models import Mark, MarkKind, MutedFeature, Rating, Viewing
from movierec.users.models import User

RATINGS_A_QUERY = 2_000_000
MOST_IDS_LISTED = 5000  # For more ids than this, a query asks for their whole range.
ID_BITS = 31
STAR_BITS = 4

MARK_ACTIONS = {
    MarkKind.LIKED.value: Action.HEART,
    MarkKind.SEEN.value: Action.SEEN,
    MarkKind.WATCHLIST.value: Action.WATCHLIST,
}

Event = tuple[int, int, Action, int]  # One row of `Events`.


@dataclass(frozen=True)
class SiteData:
    """Everything to train on, and the ids behind its rows and columns."""

    data: TrainingData
    raters: Index
    films: Index
    features: Index


class LoadedHistories(NamedTuple):
    histories: Histories
    other_films: Index  # the ids behind the columns of `histories.unlisted`


class Events(NamedTuple):
    """Ratings or other actions by id, as parallel arrays."""

    users: Ints
    movies: Ints
    values: Ints  # half stars, or an `Action`
    times: Ints


class FilmRows(NamedTuple):
    """Films as they are read, before their features have columns."""

    films: Index
    figures: NDArray[np.float32]  # films × (year, votes, outside rating), with NaN where unknown
    movie_ids: Ints  # With `feature_ids`, each pair of a film and one of its features.
    feature_ids: Ints
    plots: NDArray[np.int8] | None

    def content(self, features: Index, kinds: NDArray[np.str_]) -> Content:
        years, votes, averages = self.figures.T
        links = _links(self.movie_ids, self.feature_ids, self.films, features)
        years = np.nan_to_num(years).astype(np.int32)
        return Content(links, kinds, years, votes, averages, self.plots)


def load_site() -> SiteData:
    """The films that may be recommended, and everyone who has rated, watched or saved one."""
    movies = Movie.objects.recommendable()
    catalogue = _read_films(movies, phrases=True)
    stored = dict(Feature.objects.order_by("pk").values_list("pk", "kind"))
    words = np.unique(catalogue.feature_ids[catalogue.feature_ids < 0])
    films, features = catalogue.films, Index(np.append(words, np.fromiter(stored, np.int64)))
    kinds = [*np.where(words < LOWEST_WORD_ID, "phrase", "word").tolist(), *stored.values()]
    content = with_crowd(films, catalogue.content(features, np.array(kinds, str)))

    is_member = dict(User.objects.order_by("pk").values_list("pk", "is_member"))
    people = Index(list(is_member))
    total = movies.count_ratings()
    groups = np.array_split(people.ids, min(max(len(people), 1), 1 + total // RATINGS_A_QUERY))
    parts = _histories_of(list(map(Index, groups)), films)
    counts = np.concatenate([part.counts for part in parts])
    actions = _events(_actions(Q()))
    active = (counts > 0) | np.isin(people.ids, actions.users[np.isin(actions.movies, films.ids)])
    raters = Index(people.ids[active])
    histories = Histories(
        indptr=np.concatenate([[0], np.cumsum(counts[active])]),
        films=np.concatenate([part.films for part in parts]),
        stars=np.concatenate([part.stars for part in parts]),
        times=np.concatenate([part.times for part in parts]),
        n_films=len(films),
        rows=np.arange(len(raters)),
        implicit=_implicit(actions, raters, films),
    )
    members = np.array(list(is_member.values()), dtype=bool)[active]
    return SiteData(TrainingData(histories, content, members), raters, films, features)


def _histories_of(groups: list[Index], films: Index) -> list[Histories]:
    if len(groups) == 1:  # One plain scan is faster than a range.
        return [_histories(_ratings(""), groups[0], films)]

    def read(group: Index) -> Histories:
        return _histories(_ratings(_among("user_id", group)), group, films)

    def read_in_thread(group: Index) -> Histories:
        with closing(connection):
            return read(group)

    # Another thread's connection can't see what a transaction has written.
    return (
        list(map(read, groups))
        if connection.in_atomic_block
        else in_parallel(read_in_thread, groups)
    )


def load_content(
    movies: QuerySet[Movie], features: Index, kinds: NDArray[np.str_]
) -> tuple[Index, Content]:
    """These films, described by those of their features that `features` has."""
    rows = _read_films(movies)
    return rows.films, rows.content(features, kinds)


def _read_films(movies: QuerySet[Movie], *, phrases: bool = False) -> FilmRows:
    columns = ["pk", "plot", "plot_vector__vector", "year", "votes", "outside_rating"]
    rows = list(movies.order_by("pk").values_list(*columns))
    films = Index([row[0] for row in rows])
    table = f"{MovieFeature._meta.db_table} {_among('movie_id', films)}"
    movie_ids, feature_ids = _unpair(*_columns(table, [_pair("movie_id", "feature_id")]))
    words, has_plots = [word_ids(row[1]) for row in rows], is_on() and any(row[2] for row in rows)
    for own, more in zip(words, phrase_ids([row[1] for row in rows if phrases]), strict=phrases):
        own += more
    vectors = b"".join(row[2] or bytes(DIMENSIONS) for row in rows if has_plots)
    return FilmRows(
        films,
        np.array([row[3:] for row in rows], dtype=np.float32).reshape(-1, 3),
        np.append(movie_ids, np.repeat(films.ids, [len(ids) for ids in words])),
        np.append(feature_ids, np.fromiter(chain.from_iterable(words), np.int64)),
        np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS) if has_plots else None,
    )


def load_histories(
    people: Index, films: Index, features: Index, raters: Index, kinds: NDArray[np.str_]
) -> LoadedHistories:
    """These people's histories as they are now, in the rows and columns of a trained model."""
    theirs = Q(user__in=people.ids.tolist())
    ratings = _ratings(_among("user_id", people))
    actions = _events(_actions(theirs) + _opinions(people))

    def over(columns: Index) -> Histories:
        implicit = _implicit(actions, people, columns)
        return replace(_histories(ratings, people, columns), implicit=implicit)

    others, unlisted = Index([]), None
    ids = np.append(ratings.movies, actions.movies)
    if unknown := set(ids[films.positions(ids) == ABSENT].tolist()):
        others, content = load_content(Movie.objects.with_ids(unknown), features, kinds)
        unlisted = UnlistedFilms(content, over(others))
    muted = np.array(list(MutedFeature.objects.filter(theirs).values_list("user", "feature")))
    histories = replace(
        over(films),
        rows=raters.positions(people.ids),
        muted=_links(muted[:, 0], muted[:, 1], people, features) if len(muted) else None,
        unlisted=unlisted,
    )
    return LoadedHistories(histories, others)


def _ratings(where: str) -> Events:
    pairs, values = _columns(
        f"{Rating._meta.db_table} {where}",
        [_pair("user_id", "movie_id"), f"time * {2**STAR_BITS} + half_stars"],
    )
    return Events(*_unpair(pairs), values & (2**STAR_BITS - 1), values >> STAR_BITS)


def _actions(whose: Q) -> list[Event]:
    """Everything other than stars and comments that shows a liking for a film."""
    viewings = Viewing.objects.filter(whose).values_list("user", "movie", "date")
    marks = Mark.objects.filter(whose).values_list("user", "movie", "kind", "created_at")
    return [
        (user, movie, Action.VIEWING, calendar.timegm(date.timetuple()))
        for user, movie, date in viewings
    ] + [
        (user, movie, MARK_ACTIONS[kind], calendar.timegm(at.utctimetuple()))
        for user, movie, kind, at in marks
        if kind in MARK_ACTIONS
    ]


def _opinions(people: Index) -> list[Event]:
    """What their comments say of films. A comment may be private, so no model trains on these."""
    return [
        (user, movie, Action.PRAISE if is_praise else Action.CRITICISM, time)
        for user, movie, is_praise, time in clear_opinions(people.ids.tolist())
    ]


def _events(rows: list[Event]) -> Events:
    return Events(*np.array(rows, dtype=np.int64).reshape(-1, 4).T)


def _histories(ratings: Events, people: Index, films: Index) -> Histories:
    rows, columns, known = _positions(ratings.users, ratings.movies, people, films)
    stars, times = ratings.values[known] / 2, ratings.times[known]
    return Histories.from_ratings(rows, columns, stars, times, shape=(len(people), len(films)))


def _implicit(actions: Events, people: Index, films: Index) -> ImplicitFeedback | None:
    rows, columns, known = _positions(actions.users, actions.movies, people, films)
    if not len(rows):
        return None
    return ImplicitFeedback(rows, columns, actions.values[known], actions.times[known])


def _links(owner_ids: Ints, feature_ids: Ints, owners: Index, features: Index) -> sparse.csr_array:
    rows, columns, _ = _positions(owner_ids, feature_ids, owners, features)
    ones = np.ones(len(rows), dtype=np.float32)
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((ones, places), shape=(len(owners), len(features)))


def _among(column: str, index: Index) -> str:
    """A WHERE clause that admits at least these ids."""
    if len(index) <= MOST_IDS_LISTED:
        return f"WHERE {column} IN {id_list(index.ids.tolist())}"
    return f"WHERE {column} BETWEEN {index.ids[0]} AND {index.ids[-1]}"


def _pair(first: str, second: str) -> str:
    return f"CAST({first} AS bigint) * {2**ID_BITS} + {second}"


def _unpair(pairs: NDArray[np.int64]) -> tuple[Ints, Ints]:
    return pairs >> ID_BITS, pairs & (2**ID_BITS - 1)


def _positions(firsts: Ints, seconds: Ints, first: Index, second: Index) -> Sequence[NDArray[Any]]:
    """The row and column of each pair of ids that both indexes know, and which pairs those are."""
    rows, columns = first.positions(firsts), second.positions(seconds)
    known = (rows != ABSENT) & (columns != ABSENT)
    return rows[known], columns[known], known


def _columns(rows: str, expressions: list[str]) -> list[NDArray[np.int64]]:
    """Integer expressions over some rows (what follows FROM), each as an array.

    The database joins each into one string, several times faster than a Python tuple a row.
    """
    join = "group_concat({})" if connection.vendor == "sqlite" else "string_agg(({})::text, ',')"
    (texts,) = fetch(f"SELECT {', '.join(map(join.format, expressions))} FROM {rows}")
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


def with_crowd(films: Index, content: Content) -> Content:
    """With the crowd's rows, if the site has a crowd that knows enough of these films."""
    if (rows := rows_for(films)) is None:
        return content
    used = uses_crowd(replace(content, crowd=rows), HybridConfig())
    Crowd.objects.exclude(used=used).update(used=used)
    return replace(content, crowd=rows) if used else content
