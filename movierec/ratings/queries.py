"""Reading a member's ratings and marks."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, Model, Q, QuerySet, prefetch_related_objects

from movierec.movies.models import CARD_FIELDS, Movie
from movierec.movies.queries import shown_to
from movierec.ratings.models import SEEN_MARKS, Mark, MarkKind, Rating, Viewing, ViewingTag
from movierec.users.models import User

M = TypeVar("M", bound=Model)

RATING_ORDERS = {
    "recent": ["-time", "movie_id"],
    "highest": ["-half_stars", "-time", "movie_id"],
}


@dataclass
class Stance:
    """What a member has said about one film."""

    stars: float | None = None
    marks: set[str] = field(default_factory=set)


def stances(user: User | AnonymousUser, movie_ids: Collection[int]) -> dict[int, Stance]:
    """A stance for any film id, blank where the member has said nothing."""
    found: dict[int, Stance] = defaultdict(Stance)
    if isinstance(user, User):
        ratings = user.ratings.filter(movie_id__in=movie_ids)
        for movie_id, half_stars in ratings.values_list("movie", "half_stars"):
            found[movie_id].stars = half_stars / 2
        for movie_id, kind in user.marks.filter(movie__in=movie_ids).values_list("movie", "kind"):
            found[movie_id].marks.add(kind)
    return found


def seen_ids(user_ids: Collection[int]) -> QuerySet[Any]:
    """A subquery of the films that any of these members has rated, logged or marked as seen."""
    first, *others = (rows.filter(user__in=user_ids).values("movie") for rows in _sightings())
    return first.union(*others, all=True)


def seen_pairs(user_ids: Collection[int], movie_ids: Collection[int]) -> set[tuple[int, int]]:
    """Which of these members has seen which of these films, by their ids."""
    theirs = Q(user__in=user_ids, movie__in=movie_ids)
    return {
        pair for rows in _sightings() for pair in rows.filter(theirs).values_list("user", "movie")
    }


def marked_ids(user_ids: Collection[int], *kinds: MarkKind) -> QuerySet[Any]:
    """A subquery of the films that any of these members has given any of these marks."""
    return Mark.objects.filter(user__in=user_ids, kind__in=kinds).values("movie")


def ratings_of(user: User, order: str = "recent") -> QuerySet[Rating]:
    return with_cards(shown_to(user, user.ratings.all())).order_by(*RATING_ORDERS[order])


def marks_of(user: User, kind: MarkKind) -> QuerySet[Mark]:
    return with_cards(shown_to(user, user.marks.filter(kind=kind))).order_by("-created_at", "-pk")


def viewings_of(user: User | AnonymousUser, movie: Movie) -> list[Viewing]:
    if not isinstance(user, User):
        return []
    return with_tags(movie.viewings.filter(user=user).order_by("-date"))


def diary_of(user: User) -> QuerySet[Viewing]:
    return with_cards(shown_to(user, user.viewings.all())).order_by("-date", "-pk")


def with_tags(viewings: Iterable[Viewing]) -> list[Viewing]:
    """The viewings, with their tags read in one query."""
    viewings = list(viewings)
    prefetch_related_objects(viewings, "tags")
    return viewings


def tag_counts(user: User | AnonymousUser) -> list[tuple[str, int]]:
    """The member's tags by name, each with how many viewings have it."""
    tags = ViewingTag.objects.filter(viewing__user=user.pk or 0)
    return list(tags.values_list("name").annotate(Count("pk")).order_by("name"))


def with_cards(rows: QuerySet[M]) -> QuerySet[M]:
    """Any rows that have a `movie`, with as much of the film as a card shows."""
    own = [field.name for field in rows.model._meta.concrete_fields]
    return rows.select_related("movie").only(*own, *(f"movie__{name}" for name in CARD_FIELDS))


def _sightings() -> list[QuerySet[Any]]:
    """The rows that say that a member has seen a film."""
    return [Rating.objects.all(), Viewing.objects.all(), Mark.objects.filter(kind__in=SEEN_MARKS)]
