"""Reading the collections."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F, Q, QuerySet

from movierec.discovery.models import Collection, CollectionFilm
from movierec.discovery.watched import WATCHED_WEIGHT, watched_unrated
from movierec.movies.models import CARD_FIELDS, Movie, age_limit_of
from movierec.movies.queries import within_age_limit
from movierec.ratings.likes import NEUTRAL_STARS
from movierec.users.models import User

COVERS = 3


class CollectionOverview(NamedTuple):
    collection: Collection
    size: int
    covers: list[Movie]
    liked: int  # How many of its films the member likes.
    watched: int  # How many they have watched without rating them.


def overviews(user: User | AnonymousUser) -> list[CollectionOverview]:
    """Every collection. Those that hold most of the member's films, for their size, come first."""
    covers: dict[int, list[Movie]] = defaultdict(list)
    firsts = _shown_to(user).annotate(collection_id=F("collected__collection"))
    if age_limit_of(user) is None:
        firsts = firsts.filter(collected__rank__lt=COVERS)
    else:
        firsts = firsts.filter(collected__isnull=False)
    for movie in firsts:
        if len(covers[movie.collection_id]) < COVERS:
            covers[movie.collection_id].append(movie)
    listed = CollectionFilm.objects.exclude(movie__in=Movie.objects.filter(listed=False))
    sizes = _count(within_age_limit(listed, user))
    liked, watched = {}, {}
    if isinstance(user, User):
        likes = user.ratings.filter(half_stars__gt=2 * NEUTRAL_STARS).values("movie")
        liked = _count(CollectionFilm.objects.filter(movie__in=likes))
        watched = _count(CollectionFilm.objects.filter(movie__in=watched_unrated(user)))
    found = [
        CollectionOverview(
            each, size, covers[each.pk], liked.get(each.pk, 0), watched.get(each.pk, 0)
        )
        for each in Collection.objects.all()
        if (size := sizes.get(each.pk))
    ]
    return sorted(
        found, key=lambda each: -(each.liked + each.watched * WATCHED_WEIGHT) / each.size**0.5
    )


def collection_at(pk: int) -> Collection | None:
    """The collection with this id, or else the one that holds the film with this id."""
    holding = Movie.objects.filter(pk=pk).values("collected__collection")
    return Collection.objects.filter(Q(pk=pk) | Q(pk__in=holding)).first()


def films_of(collection: Collection, user: User | AnonymousUser) -> QuerySet[Movie]:
    return _shown_to(user).filter(collected__collection=collection)


def _shown_to(user: User | AnonymousUser) -> QuerySet[Movie]:
    movies = Movie.objects.visible_to(user, unlisted=False)
    return movies.only(*CARD_FIELDS).order_by("collected__rank")


def _count(films: QuerySet[CollectionFilm]) -> dict[int, int]:
    """How many of these films each collection has."""
    return dict(films.values_list("collection").annotate(Count("pk")))
