"""Reading the collections."""

from collections import defaultdict
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F, Q, QuerySet

from filtering.engine.core.links import LIKE_ABOVE
from movierec.discovery.memos import remembered
from movierec.discovery.models import Collection
from movierec.movies.models import Movie
from movierec.users.models import User

COVERS = 3


class Overview(NamedTuple):
    collection: Collection
    covers: list[Movie]
    liked: int  # how many of its films the member likes


def overviews(user: User | AnonymousUser) -> list[Overview]:
    """Every collection. Those that hold most of the member's likes, for their size, come first."""
    covers: dict[int, list[Movie]] = defaultdict(list)
    firsts = Movie.objects.listed().filter(collected__rank__lt=COVERS).order_by("collected__rank")
    for movie in firsts.annotate(collection_id=F("collected__collection")):
        covers[movie.collection_id].append(movie)
    everything = list(Collection.objects.all())
    liked = {}
    if isinstance(user, User):
        shape = [(collection.pk, collection.size) for collection in everything]
        liked = dict(remembered(user, "collections", lambda taste: _likes_in_each(user), shape))
    found = [Overview(each, covers[each.pk], liked.get(each.pk, 0)) for each in everything]
    return sorted(found, key=lambda overview: -overview.liked / overview.collection.size**0.5)


def collection_at(pk: int) -> Collection | None:
    """The collection with this id, or else the one that holds the film with this id."""
    holding = Movie.objects.filter(pk=pk).values("collected__collection")
    return Collection.objects.filter(Q(pk=pk) | Q(pk__in=holding)).first()


def films_of(collection: Collection) -> QuerySet[Movie]:
    return (
        Movie.objects.listed().filter(collected__collection=collection).order_by("collected__rank")
    )


def _likes_in_each(user: User) -> list[tuple[int, int]]:
    likes = user.ratings.filter(half_stars__gt=2 * LIKE_ABOVE)
    return list(likes.values_list("movie__collected__collection").annotate(Count("movie")))
