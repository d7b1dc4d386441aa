"""Films for everyone who is here tonight.

Predicted stars alone would favour obscure films that a few people adored. So the candidates are
the films that rank high for the members present, and the predicted stars then put those in order.
"""

from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from filtering import queries as filtering
from movierec.clubs.models import Club
from movierec.clubs.queries import present_members
from movierec.movies.models import Movie
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing
from movierec.users.models import User

MOST_PICKS = 60
POPULAR_CONSIDERED = 200  # Those that the members have seen are then taken out.


class Strategy(models.TextChoices):
    AVERAGE = "average", _("Best on average")
    NOBODY_HATES = "nobody_hates", _("Nobody hates it")


class MemberRating(NamedTuple):
    stars: float | None  # Their own rating if `rated`, or else the prediction, if there is one.
    rated: bool
    seen: bool


class ClubPick(NamedTuple):
    movie: Movie
    average: float | None
    lowest: float | None
    opinions: dict[str, MemberRating]  # By username.


class ClubPicks(NamedTuple):
    items: list[ClubPick]
    total: int
    personal: bool  # False for popular, well-liked films, while there is nothing to go on.


def pick_films(
    club: Club,
    *,
    strategy: str = Strategy.AVERAGE,
    allow_seen: bool = False,
    filters: filtering.Filters = filtering.NO_FILTERS,
    offset: int = 0,
    limit: int = MOST_PICKS,
) -> ClubPicks:
    """A page of the best films for the members who are present."""
    users = [member.user for member in present_members(club)]
    if not users:
        return ClubPicks([], 0, personal=False)
    ranked = filtering.rank_for_group(users, MOST_PICKS, filters, allow_seen=allow_seen)
    ids = ranked or _popular(users, filters, allow_seen)
    if not allow_seen:
        watched = set(club.nights.filter(current=False).values_list("movie", flat=True))
        ids = [pk for pk in ids if pk not in watched]

    given, seen = _already_seen(users, ids) if allow_seen else ({}, set())
    estimates = filtering.predict_for_group(users, ids) if ranked else {}
    stars = {
        (user_id, pk): estimate.stars
        for user_id, by_film in estimates.items()
        for pk, estimate in by_film.items()
    } | given
    known = {pk: [stars[user.pk, pk] for user in users if (user.pk, pk) in stars] for pk in ids}
    if ranked:
        measures = (min, fmean) if strategy == Strategy.NOBODY_HATES else (fmean, min)
        ids.sort(key=lambda pk: [-measure(known[pk] or [0]) for measure in measures])
    ids = ids[:MOST_PICKS]

    page = ids[offset : offset + limit]
    movies = Movie.objects.listed().in_bulk(page)
    items = []
    for pk in filter(movies.__contains__, page):
        opinions = {
            user.username: MemberRating(
                stars.get((user.pk, pk)), (user.pk, pk) in given, (user.pk, pk) in seen
            )
            for user in users
        }
        if ranked and known[pk]:
            items.append(ClubPick(movies[pk], round(fmean(known[pk]), 2), min(known[pk]), opinions))
        else:
            items.append(ClubPick(movies[pk], None, None, opinions))
    return ClubPicks(items, len(ids), personal=bool(ranked))


def _popular(users: list[User], filters: filtering.Filters, allow_seen: bool) -> list[int]:
    """The popular films that the group may be offered, or all of those on their watchlists."""
    films = filtering.eligible_for_group(Movie.objects.all(), users, filters, allow_seen=allow_seen)
    if filters.watchlist_only:
        return list(films.order_by("-acclaim", "pk").values_list("pk", flat=True)[:MOST_PICKS])
    popular = filtering.popular_ids(AnonymousUser(), filters, POPULAR_CONSIDERED)
    allowed = set(films.filter(pk__in=popular).values_list("pk", flat=True))
    return [pk for pk in popular if pk in allowed]


def _already_seen(
    users: list[User], ids: Collection[int]
) -> tuple[dict[tuple[int, int], float], set[tuple[int, int]]]:
    """The stars that they gave these films, and which they have seen, by (user id, film id)."""
    theirs = models.Q(user__in=users, movie__in=ids)
    ratings = Rating.objects.filter(theirs).values_list("user", "movie", "half_stars")
    given = {(user_id, pk): half_stars / 2 for user_id, pk, half_stars in ratings}
    return given, {
        *given,
        *Viewing.objects.filter(theirs).values_list("user", "movie"),
        *Mark.objects.filter(theirs, kind=MarkKind.SEEN).values_list("user", "movie"),
    }
