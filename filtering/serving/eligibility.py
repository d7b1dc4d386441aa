"""What may be recommended. Every list, shelf and club night passes through this rule."""

from collections import defaultdict
from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from filtering.serving.filters import NO_FILTERS, Filters
from movierec.movies.models import Movie, MovieQuerySet
from movierec.opinions.queries import clear_opinions
from movierec.ratings.models import SEEN_MARKS, Mark, MarkKind, Viewing
from movierec.ratings.queries import marked_ids, seen_ids
from movierec.users.models import User

Viewer = User | AnonymousUser


def eligible(movies: MovieQuerySet, user: Viewer, filters: Filters = NO_FILTERS) -> MovieQuerySet:
    """Those of the films that pass the filters and may be recommended to this person."""
    return eligible_for_group(movies, [user] if isinstance(user, User) else [], filters)


def eligible_for_group(
    movies: MovieQuerySet,
    users: Collection[User],
    filters: Filters = NO_FILTERS,
    *,
    allow_seen: bool = False,
) -> MovieQuerySet:
    """Those of the films that are listed and released, pass the filters, and suit these members.

    A film is left out if it is over anyone's age limit, or if any of them has turned it down or
    seen it. With `allow_seen`, it is enough that the film is new to one of them.
    """
    ids = [user.pk for user in users]
    movies = filters.apply(movies.recommendable().suitable_for(*users), ids)
    if not ids:
        return movies
    seen = Q(*(_seen([pk]) for pk in ids)) if allow_seen else _seen(ids)
    return movies.exclude(seen | Q(pk__in=marked_ids(ids, MarkKind.HIDDEN)))


def excluded_films(user_ids: Collection[int]) -> dict[int, list[int]]:
    """The films that each member has seen without rating, or hidden, which a ranking can skip."""
    viewings = Viewing.objects.filter(user__in=user_ids)
    marks = Mark.objects.filter(user__in=user_ids, kind__in=[*SEEN_MARKS, MarkKind.HIDDEN])
    pairs = {*viewings.values_list("user", "movie"), *marks.values_list("user", "movie")}
    pairs.update(opinion[:2] for opinion in clear_opinions(user_ids))
    excluded = defaultdict(list)
    for user_id, movie_id in pairs:
        excluded[user_id].append(movie_id)
    return excluded


def ids_of(movies: QuerySet[Movie]) -> list[int]:
    return list(movies.values_list("pk", flat=True))


def _seen(user_ids: list[int]) -> Q:
    """Seen by any of them, which includes clearly praising or criticising it in a comment."""
    commented_on = [movie_id for _user_id, movie_id, *_ in clear_opinions(user_ids)]
    return Q(pk__in=seen_ids(user_ids)) | Q(pk__in=commented_on)
