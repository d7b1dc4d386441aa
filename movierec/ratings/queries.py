"""Reading a member's ratings and marks."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, Model, QuerySet

from movierec.core.sql import fetch, id_list
from movierec.movies.models import CARD_FIELDS, Movie
from movierec.movies.queries import within_age_limit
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
        # Every grid of films asks this, and through the ORM it takes a seventh of the page's time.
        theirs = f"WHERE user_id = {user.pk:d} AND movie_id IN {id_list(movie_ids)}"
        for movie_id, half_stars, kind in fetch(
            f"SELECT movie_id, half_stars, NULL FROM {Rating._meta.db_table} {theirs}"
            f" UNION ALL SELECT movie_id, NULL, kind FROM {Mark._meta.db_table} {theirs}"
        ):
            if kind:
                found[movie_id].marks.add(kind)
            else:
                found[movie_id].stars = half_stars / 2
    return found


def ratings_of(user: User, order: str = "recent") -> QuerySet[Rating]:
    return with_cards(user.ratings.all()).order_by(*RATING_ORDERS[order])


def marks_of(user: User, kind: MarkKind) -> QuerySet[Mark]:
    """Films past the member's age limit are left out, unless the member has seen them."""
    marks = user.marks.filter(kind=kind)
    shown = marks if kind in SEEN_MARKS else within_age_limit(marks, user)
    return with_cards(shown).order_by("-created_at", "-pk")


def viewings_of(user: User | AnonymousUser, movie: Movie) -> list[Viewing]:
    if not isinstance(user, User):
        return []
    return with_tags(movie.viewings.filter(user=user).order_by("-date"))


def diary_of(user: User) -> QuerySet[Viewing]:
    return with_cards(user.viewings.all()).order_by("-date", "-pk")


def with_tags(viewings: Iterable[Viewing]) -> list[Viewing]:
    """The viewings, each with its `tag_names` filled in by one query for all."""
    viewings = list(viewings)
    names = defaultdict(list)
    if viewings:
        # Through the ORM, this takes a tenth of the diary's time.
        ids = id_list([viewing.pk for viewing in viewings])
        table = ViewingTag._meta.db_table
        for pk, name in fetch(f"SELECT viewing_id, name FROM {table} WHERE viewing_id IN {ids}"):
            names[pk].append(name)
    for viewing in viewings:
        viewing.tag_names = sorted(names[viewing.pk])
    return viewings


def tag_counts(user: User | AnonymousUser) -> list[tuple[str, int]]:
    """The member's tags by name, each with how many viewings have it."""
    tags = ViewingTag.objects.filter(viewing__user=user.pk or 0)
    return list(tags.values_list("name").annotate(Count("pk")).order_by("name"))


def with_cards(rows: QuerySet[M]) -> QuerySet[M]:
    """Any rows that have a `movie`, with as much of the film as a card shows."""
    own = [field.name for field in rows.model._meta.concrete_fields]
    return rows.select_related("movie").only(*own, *(f"movie__{name}" for name in CARD_FIELDS))
