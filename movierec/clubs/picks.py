"""Films for everyone who is here tonight.

Predicted stars would favour acclaimed films that nobody here would choose. So films rank by the
members' scores. Only "Nobody hates it" then orders its films by the lowest predicted stars.
"""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from filtering import queries as filtering
from movierec.clubs.models import Club
from movierec.clubs.queries import present_members
from movierec.lists.models import NamedList
from movierec.movies.models import Movie, MovieQuerySet
from movierec.ratings.models import Rating
from movierec.ratings.queries import seen_pairs
from movierec.social.friends.queries import blocker_ids, followed_ids
from movierec.users.models import User

MOST_PICKS = 60
ASKED_AND_REORDERED = 20  # Further down, a film fits a question too little to be brought up.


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
    reasons: list[filtering.Reason]


class ClubPicks(NamedTuple):
    items: list[ClubPick]
    total: int
    personal: bool  # False for popular, well-liked films, while there is nothing to go on.
    chips: Sequence[filtering.Chip] = ()


def pick_films(
    club: Club,
    *,
    viewer: User,
    movie_list: NamedList | None = None,
    strategy: str = Strategy.AVERAGE,
    allow_seen: bool = False,
    filters: filtering.Filters = filtering.NO_FILTERS,
    ask: str = "",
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
    if not allow_seen:
        chosen_before = club.nights.filter(current=False).values_list("movie", flat=True)
        among = among.exclude(pk__in=list(chosen_before))
    cautious = strategy == Strategy.NOBODY_HATES
    ids, eligible, answer, predict = filtering.rank_for_group(
        users,
        MOST_PICKS,
        filters,
        allow_seen=allow_seen,
        among=among,
        least_misery=cautious,
        ask=ask,
    )
    if not (predict or answer.ranks):
        ids = _popular(eligible, hand_picked=bool(movie_list or filters.watchlist_only))

    opinions = _opinions(viewer, users, ids, predict(ids) if predict else {}, allow_seen)
    stars = {pk: [each.stars for each in opinions[pk].values() if each.stars] for pk in ids}
    if cautious and predict:
        ids = ids[:ASKED_AND_REORDERED] if answer.ranks else ids
        ids.sort(key=lambda pk: -min(stars[pk], default=0))

    page = ids[offset : offset + limit]
    found = Movie.objects.listed().only(*filtering.SHOWN_FIELDS).in_bulk(page)
    movies = [found[pk] for pk in page if pk in found]
    # The reasons are the viewer's own, or hold for anyone, so they tell nothing of the others.
    fits, own = answer.reasons(movies), filtering.Recommender(viewer).reasons(movies)
    items = []
    for movie in movies:
        known = stars[movie.pk] if predict and len(stars[movie.pk]) == len(users) else []
        average, lowest = (round(fmean(known), 2), min(known)) if known else (None, None)
        reasons = [*filter(None, [fits.get(movie.pk)]), *own[movie][:1]]
        items.append(ClubPick(movie, average, lowest, opinions[movie.pk], reasons))
    return ClubPicks(items, len(ids), bool(predict), answer.chips())


def _opinions(
    viewer: User,
    users: list[User],
    ids: list[int],
    estimates: Mapping[int, Mapping[int, filtering.Estimate]],
    allow_seen: bool,
) -> dict[int, dict[str, MemberRating]]:
    """By film, and then by username."""
    given, seen = _already_seen(users, ids) if allow_seen else ({}, set())
    private = _private_ratings(viewer, given)

    def opinion(pair: tuple[int, int]) -> MemberRating:
        if pair in private:  # A prediction for a rated film would give the rating away.
            return MemberRating(None, rated=False, seen=True)
        estimate = estimates.get(pair[0], {}).get(pair[1])
        return MemberRating(
            given.get(pair, estimate and estimate.stars), pair in given, pair in seen
        )

    return {pk: {user.username: opinion((user.pk, pk)) for user in users} for pk in ids}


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
