"""Everything that other apps may ask of the recommender."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from filtering.engine.core.data import Index
from filtering.engine.core.links import edges, feature_links
from filtering.engine.registry import MODELS
from filtering.serving import ranking
from filtering.serving.assignment import serving
from filtering.serving.filters import NO_FILTERS, Filters, FiltersSerializer
from filtering.serving.live import live_model
from filtering.serving.popular import eligible, popular_ids
from filtering.serving.recommendations import recommend
from filtering.serving.results import (
    Estimate,
    FeatureAffinity,
    Reason,
    Recommendation,
    Recommendations,
)
from filtering.serving.similar import similar_ids, similar_movies
from filtering.serving.status import Status, site_status
from filtering.serving.taste import Taste
from filtering.training.runs import live_run, past_runs, unfinished_run
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing
from movierec.users.models import User

__all__ = [
    "MODELS",
    "NO_FILTERS",
    "Estimate",
    "FeatureAffinity",
    "Filters",
    "FiltersSerializer",
    "Reason",
    "Recommendation",
    "Recommendations",
    "Status",
    "eligible",
    "live_run",
    "past_runs",
    "popular_ids",
    "recommend",
    "similar_ids",
    "similar_movies",
    "site_status",
    "unfinished_run",
]


def _personal(user: User | AnonymousUser) -> Taste | None:
    taste = Taste.of(user) if isinstance(user, User) else None
    return taste if taste and taste.personal else None


def predict(user: User | AnonymousUser, movie_ids: Collection[int]) -> dict[int, Estimate]:
    taste = _personal(user)
    return taste.estimates(movie_ids) if taste else {}


def rank(user: User | AnonymousUser, movie_ids: Collection[int]) -> list[int]:
    if not (taste := _personal(user)):
        return list(movie_ids)
    only = Index(sorted(set(movie_ids)))
    (ranked,) = ranking.rank(taste.live, taste.history, len(only), barred=[[]], only=only)
    return list(dict.fromkeys([*ranked.ids.tolist(), *movie_ids]))


def eligible_for_group(
    movies: QuerySet[Movie],
    users: Collection[User],
    filters: Filters = NO_FILTERS,
    *,
    allow_seen: bool = False,
) -> QuerySet[Movie]:
    marks = Mark.objects.filter(user__in=users)
    movies = eligible(movies, AnonymousUser(), filters)
    movies = movies.exclude(pk__in=marks.filter(kind=MarkKind.HIDDEN).values("movie"))
    if filters.watchlist_only:
        movies = movies.filter(pk__in=marks.filter(kind=MarkKind.WATCHLIST).values("movie"))
    seen = {
        pair
        for rows in (Rating.objects, Viewing.objects, marks.filter(kind=MarkKind.SEEN))
        for pair in rows.filter(user__in=users).values_list("user", "movie")
    }
    viewers = Counter(movie for _user, movie in seen)
    too_many = len(users) if allow_seen else 1
    return movies.exclude(pk__in=[pk for pk, count in viewers.items() if count >= too_many])


def rank_for_group(
    users: Collection[User], n: int, filters: Filters = NO_FILTERS, *, allow_seen: bool = False
) -> list[int]:
    if not (live := live_model()):
        return []
    histories = live.histories(Index(sorted(user.pk for user in users)))
    if not histories.counts.any():
        return []
    movies = eligible_for_group(Movie.objects.all(), users, filters, allow_seen=allow_seen)
    only = Index(sorted(movies.values_list("pk", flat=True)))
    points: dict[int, float] = {}
    for ranked in ranking.rank(live, histories, n, barred=[[]] * len(histories), only=only):
        for place, film in enumerate(ranked.ids.tolist(), 60):
            points[film] = points.get(film, 0) + 1 / place
    return sorted(points, key=lambda film: -points[film])[:n]


def predict_for_group(
    users: Collection[User], movie_ids: Collection[int]
) -> dict[int, dict[int, Estimate]]:
    live = live_model()
    return {user.pk: Taste(user.pk, live).estimates(movie_ids) if live else {} for user in users}


def feature_affinities(user: User) -> list[FeatureAffinity]:
    if not (taste := Taste.of(user)):
        return []
    live, history = taste.live, replace(taste.history, muted=None)
    links = feature_links(history, live.content.features)
    order = np.lexsort((links.indices, -links.data))
    columns = links.indices[order]
    liked, disliked = (
        (edges(history, sign) @ live.content.features).toarray()[0, columns].astype(int)
        for sign in (1, -1)
    )
    fields = (
        live.features.ids[columns],
        live.content.kinds[columns],
        links.data[order].astype(float).round(3),
        liked + disliked,
        liked,
    )
    rows = zip(*(field.tolist() for field in fields), strict=True)
    return [FeatureAffinity(*row) for row in rows if row[1] != "word"]


def freshness_key(*users: User) -> str:
    runs = serving()
    tastes = [(user.pk, user.taste_version, runs.run_for(user.pk)) for user in users]
    return hashlib.sha256(repr((runs.live, catalogue_version(), tastes)).encode()).hexdigest()
