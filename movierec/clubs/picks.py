"""Films for everyone who is here tonight.

Predicted stars alone would favour obscure films that a few people adored. So the candidates are
the films that rank high for the members present, and the predicted stars then put those in order.
"""

from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from filtering import queries as filtering
from movierec.clubs.models import Club
from movierec.clubs.queries import present_members
from movierec.lists.models import NamedList
from movierec.movies.models import CARD_FIELDS, Movie, MovieQuerySet
from movierec.ratings.models import Rating
from movierec.ratings.queries import seen_pairs
from movierec.social.friends.queries import blocker_ids, followed_ids
from movierec.users.models import User

MOST_PICKS = 60


class Strategy(models.TextChoices):
    AVERAGE = "average", _("Best on average")
    NOBODY_HATES = "nobody_hates", _("Nobody hates it")


class MemberRating(NamedTuple):
    stars: float | None  # Their own rating if `rated`, or else the prediction, if one may be shown.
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
    viewer: User,
    movie_list: NamedList | None = None,
    strategy: str = Strategy.AVERAGE,
    allow_seen: bool = False,
    filters: filtering.Filters = filtering.NO_FILTERS,
    offset: int = 0,
    limit: int = MOST_PICKS,
) -> ClubPicks:
    """A page of the best films for the members who are present, as shown to the viewer."""
    present = present_members(club)
    # Picks give away what people have seen and want to see, so a block leaves them out.
    users = [member.user for member in present.exclude(user__in=blocker_ids(viewer))]
    if not users:
        return ClubPicks([], 0, personal=False)
    among = Movie.objects.suitable_for(viewer, *(member.user for member in present))
    if movie_list:
        among = among.filter(pk__in=movie_list.entries.values("movie"))
    ranked, predict = filtering.rank_for_group(
        users, MOST_PICKS, filters, allow_seen=allow_seen, among=among
    )
    if not (ids := ranked):
        films = filtering.eligible_for_group(among, users, filters, allow_seen=allow_seen)
        ids = _popular(films, hand_picked=bool(movie_list or filters.watchlist_only))
    if not allow_seen:
        watched = set(club.nights.filter(current=False).values_list("movie", flat=True))
        ids = [pk for pk in ids if pk not in watched]

    given, seen = _already_seen(users, ids) if allow_seen else ({}, set())
    estimates = predict(ids) if ranked else {}
    stars = {
        (user_id, pk): estimate.stars
        for user_id, by_film in estimates.items()
        for pk, estimate in by_film.items()
    } | given
    if private := _private_ratings(viewer, given):
        # A prediction for a rated film would give the rating away, and so would an average.
        stars = {pair: value for pair, value in stars.items() if pair not in private}
        given = {pair: value for pair, value in given.items() if pair not in private}
    known = {pk: [stars[user.pk, pk] for user in users if (user.pk, pk) in stars] for pk in ids}
    if ranked:
        measures = (min, fmean) if strategy == Strategy.NOBODY_HATES else (fmean, min)
        ids.sort(key=lambda pk: [-measure(known[pk] or [0]) for measure in measures])
    ids = ids[:MOST_PICKS]

    page = ids[offset : offset + limit]
    movies = Movie.objects.listed().only(*CARD_FIELDS).in_bulk(page)
    items = []
    for pk in filter(movies.__contains__, page):
        opinions = {
            user.username: MemberRating(
                stars.get((user.pk, pk)), (user.pk, pk) in given, (user.pk, pk) in seen
            )
            for user in users
        }
        if ranked and len(known[pk]) == len(users):
            items.append(ClubPick(movies[pk], round(fmean(known[pk]), 2), min(known[pk]), opinions))
        else:
            items.append(ClubPick(movies[pk], None, None, opinions))
    return ClubPicks(items, len(ids), personal=bool(ranked))


def _popular(films: MovieQuerySet, *, hand_picked: bool) -> list[int]:
    """The popular, well-liked ones. Of films that members chose themselves, none is left out."""
    if hand_picked:
        return list(films.order_by("-acclaim", "pk").values_list("pk", flat=True)[:MOST_PICKS])
    return filtering.popular_among(films, MOST_PICKS)


def _private_ratings(viewer: User, rated: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Those of these (user id, film id) pairs whose rating the viewer may not see."""
    if not (others := {user_id for user_id, _pk in rated} - {viewer.pk}):
        return set()
    public = models.Q(ratings_public=True)
    sharing = User.objects.filter(public | models.Q(pk__in=followed_ids(viewer)), pk__in=others)
    hidden = others.difference(sharing.values_list("pk", flat=True))
    return {pair for pair in rated if pair[0] in hidden}


def _already_seen(
    users: list[User], ids: Collection[int]
) -> tuple[dict[tuple[int, int], float], set[tuple[int, int]]]:
    """The stars that they gave these films, and which they have seen, by (user id, film id)."""
    theirs = models.Q(user__in=users, movie__in=ids)
    ratings = Rating.objects.filter(theirs).values_list("user", "movie", "half_stars")
    given = {(user_id, pk): half_stars / 2 for user_id, pk, half_stars in ratings}
    return given, seen_pairs([user.pk for user in users], ids)
