"""Reading a member's ratings and marks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet

from movierec.ratings.models import Mark, MarkKind, Rating, Viewing
from movierec.users.models import User

RATING_ORDERS = {
    "recent": ["-time", "movie_id"],
    "highest": ["-half_stars", "-time", "movie_id"],
    "lowest": ["half_stars", "-time", "movie_id"],
    "title": ["movie__sort_key", "movie_id"],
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
        for movie_id, half_stars in ratings.values_list("movie_id", "half_stars"):
            found[movie_id].stars = half_stars / 2
        marks = user.marks.filter(movie_id__in=movie_ids)
        for movie_id, kind in marks.values_list("movie_id", "kind"):
            found[movie_id].marks.add(kind)
    return found


def ratings_of(user: User, order: str = "recent") -> QuerySet[Rating]:
    return user.ratings.select_related("movie").order_by(*RATING_ORDERS[order])


def marks_of(user: User, kind: MarkKind) -> QuerySet[Mark]:
    return user.marks.filter(kind=kind).select_related("movie").order_by("-created_at", "-pk")


def watchlist_ids(user_id: int) -> list[int]:
    """In ascending order."""
    marks = Mark.objects.filter(user_id=user_id, kind=MarkKind.WATCHLIST)
    return list(marks.order_by("movie_id").values_list("movie_id", flat=True))


def diary_of(user: User) -> QuerySet[Viewing]:
    return user.viewings.select_related("movie").order_by("-date", "-pk")
