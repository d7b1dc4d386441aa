"""What may be recommended. Every list, shelf and club night passes through this rule."""

from collections import defaultdict
from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from filtering.serving.filters import NO_FILTERS, Filters
from movierec.core.sql import fetch, id_list
from movierec.libraries.queries import playable_ids
from movierec.movies.models import Movie, MovieQuerySet
from movierec.opinions.queries import clear_opinions
from movierec.ratings.models import SEEN_MARKS, Mark, MarkKind, Rating, Viewing
from movierec.users.models import User

Viewer = User | AnonymousUser

EXCLUDING_MARKS = [*SEEN_MARKS, MarkKind.HIDDEN]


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
    movies = filters.apply(movies.recommendable().suitable_for(*users))
    if not (ids := [user.pk for user in users]):
        return movies
    if filters.watchlist_only:
        movies = movies.filter(_in(_marked(ids, [MarkKind.WATCHLIST])))
    if filters.library_only:
        movies = movies.filter(pk__in=playable_ids(ids))
    if not allow_seen:
        return movies.exclude(_seen(ids, EXCLUDING_MARKS))
    seen_by_all = Q(*(_seen([pk], SEEN_MARKS) for pk in ids))
    return movies.exclude(_in(_marked(ids, [MarkKind.HIDDEN])) | seen_by_all)


def excluded_films(user_ids: Collection[int]) -> dict[int, list[int]]:
    """The films that each member has seen without rating, or hidden, which a ranking can skip."""
    rows = _rows(Viewing, user_ids), _marked(user_ids, EXCLUDING_MARKS)
    pairs = set(fetch(" UNION ".join(f"SELECT user_id, movie_id FROM {each}" for each in rows)))
    pairs.update(opinion[:2] for opinion in clear_opinions(user_ids))
    excluded = defaultdict(list)
    for user_id, movie_id in pairs:
        excluded[user_id].append(movie_id)
    return excluded


def ids_of(movies: QuerySet[Movie]) -> list[int]:
    return list(movies.values_list("pk", flat=True))


def _seen(user_ids: list[int], marks: list[MarkKind]) -> Q:
    """Rated, viewed, marked so, or clearly praised or criticised in a comment, by any of them."""
    seen = _in(_rows(Rating, user_ids), _rows(Viewing, user_ids), _marked(user_ids, marks))
    commented_on = [movie_id for _user_id, movie_id, *_ in clear_opinions(user_ids)]
    return seen | Q(pk__in=commented_on) if commented_on else seen


def _in(*rows: str) -> Q:
    """These subqueries are plain SQL, since building them took a tenth of a new list's time."""
    return Q(pk__in=RawSQL(" UNION ALL ".join(f"SELECT movie_id FROM {each}" for each in rows), []))


def _marked(user_ids: Collection[int], kinds: list[MarkKind]) -> str:
    names = ", ".join(f"'{kind.value}'" for kind in kinds)
    return f"{_rows(Mark, user_ids)} AND kind IN ({names})"


def _rows(model: type[Rating | Viewing | Mark], user_ids: Collection[int]) -> str:
    return f"{model._meta.db_table} WHERE user_id IN {id_list(user_ids)}"
