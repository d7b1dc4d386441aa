"""What may be recommended. Every list, shelf and club night passes through this rule."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from filtering.serving.filters import NO_FILTERS, Filters
from movierec.movies.models import Movie
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing
from movierec.users.models import User

Viewer = User | AnonymousUser

EXCLUDING_MARKS = [MarkKind.SEEN, MarkKind.HIDDEN]


def eligible(
    movies: QuerySet[Movie], user: Viewer, filters: Filters = NO_FILTERS
) -> QuerySet[Movie]:
    """Those of the films that pass the filters and may be recommended to this person."""
    return eligible_for_group(movies, [user] if isinstance(user, User) else [], filters)


def eligible_for_group(
    movies: QuerySet[Movie],
    users: Collection[User],
    filters: Filters = NO_FILTERS,
    *,
    allow_seen: bool = False,
) -> QuerySet[Movie]:
    """Those of the films that are listed and released, pass the filters, and suit these members.

    A film that any of them has turned down or seen is left out. With `allow_seen`, it is enough
    that the film is new to one of them.
    """
    movies = filters.apply(movies & Movie.objects.recommendable())
    for user in users:
        movies &= Movie.objects.visible_to(user, unlisted=False)
    if not (ids := [user.pk for user in users]):
        return movies
    if filters.watchlist_only:
        movies = movies.filter(_marked(ids, [MarkKind.WATCHLIST]))
    if not allow_seen:
        return movies.exclude(_marked(ids, EXCLUDING_MARKS) | _rated_or_viewed(ids))
    seen_by_all = Q(*(_marked([pk], [MarkKind.SEEN]) | _rated_or_viewed([pk]) for pk in ids))
    return movies.exclude(_marked(ids, [MarkKind.HIDDEN]) | seen_by_all)


def excluded_films(user_ids: Collection[int]) -> dict[int, list[int]]:
    """Each member's viewed, seen and hidden films, which a ranking can skip from the start."""
    viewed = Viewing.objects.filter(user__in=user_ids).values_list("user", "movie")
    marked = Mark.objects.filter(user__in=user_ids, kind__in=EXCLUDING_MARKS)
    excluded = defaultdict(list)
    for user_id, movie_id in viewed.union(marked.values_list("user", "movie")):
        excluded[user_id].append(movie_id)
    return excluded


def ids_of(movies: QuerySet[Movie]) -> list[int]:
    return list(movies.values_list("pk", flat=True))


def _marked(user_ids: list[int], kinds: list[MarkKind]) -> Q:
    return _in(Mark.objects.filter(kind__in=kinds), user_ids)


def _rated_or_viewed(user_ids: list[int]) -> Q:
    return _in(Rating.objects.all(), user_ids) | _in(Viewing.objects.all(), user_ids)


def _in(rows: QuerySet[Any], user_ids: list[int]) -> Q:
    return Q(pk__in=rows.filter(user__in=user_ids).values("movie"))
