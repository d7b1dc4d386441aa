"""In cinemas: the coming screenings, ranked by a member's taste, the distance and the time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from filtering.queries import Estimate, Recommender
from movierec.cinemas.models import Cinema, Screening
from movierec.cinemas.positions import Position, read_position
from movierec.cinemas.queries import screenings_for
from movierec.discovery.shelves import DOUBTFUL_BELOW
from movierec.movies.models import Movie
from movierec.ratings.models import MarkKind
from movierec.ratings.queries import marked_ids, seen_ids
from movierec.users.models import User

# A screening's appeal is its film's, from 0 to 1, and halves with each of these.
HALVING_KM, HALVING_DAYS = 15.0, 7.0
WATCHLISTED, LEAST_LIKED, UNKNOWN_FILM, SEEN = 1.5, 0.1, 0.08, 0.05
EVENING, NIGHT_ENDS = time(17), time(4)
FRIDAY = 4


class When(TextChoices):
    TONIGHT = "tonight", _("Tonight")
    WEEKEND = "weekend", _("This weekend")


class Showing(NamedTuple):
    screening: Screening
    distance_km: float | None = None
    estimate: Estimate | None = None


@dataclass
class Billing:
    """A film, or another event, with its screenings."""

    title: str
    movie: Movie | None
    estimate: Estimate | None
    showings: list[Showing] = field(default_factory=list)


class ProgrammeQuerySerializer(serializers.Serializer[Any]):
    near = serializers.CharField(
        required=False, max_length=60, help_text="`LAT,LON`. It is rounded, and never kept."
    )
    cinema = serializers.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, help_text="Or near this cinema."
    )
    within_km = serializers.FloatField(required=False, min_value=0, max_value=40_000)
    when = serializers.ChoiceField(When.choices, required=False)
    movie = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1)

    def validate_near(self, text: str) -> Position:
        return read_position(text).rounded()

    def validate_within_km(self, km: float) -> float:
        if math.isnan(km):
            raise ValidationError(_("Enter a number."))
        return km

    def validate_cinema(self, pk: int) -> Position:
        if place := Cinema.objects.filter(pk=pk).values_list("latitude", "longitude").first():
            return Position(*place)
        raise ValidationError(_("That cinema is no longer listed."))

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Shape `validated_data` as the keyword arguments of `programme`."""
        attrs["near"] = attrs.pop("cinema", None) or attrs.get("near")
        if "within_km" in attrs and not attrs["near"]:
            raise ValidationError({"within_km": _("Say where to measure the distance from.")})
        return attrs


def programme(
    user: User,
    *,
    near: Position | None = None,
    within_km: float | None = None,
    when: str = "",
    movie: int | None = None,
) -> list[Showing]:
    """The best first. Films that the member isn't interested in are left out."""
    found = screenings_for(user).exclude(movie__in=marked_ids([user.pk], MarkKind.HIDDEN))
    screenings = list(found.filter(movie=movie) if movie else found)
    if when:
        start, end = _span(When(when))
        screenings = [each for each in screenings if _is_within(each, start, end)]
    cinemas = {each.cinema for each in screenings}
    km = {each.pk: near and near.km_to(Position(each.latitude, each.longitude)) for each in cinemas}
    if within_km is not None:
        screenings = [each for each in screenings if (km[each.cinema_id] or 0) <= within_km]
    recommender, now = Recommender(user), timezone.now()
    appeal = _appeal(user, recommender, {each.movie_id for each in screenings if each.movie_id})
    estimates = recommender.predict(list(appeal))
    for pk, guess in estimates.items():
        if guess.stars < DOUBTFUL_BELOW and appeal[pk] != WATCHLISTED:
            appeal[pk] = min(appeal[pk], LEAST_LIKED)

    def worth(each: Screening) -> float:
        days = (each.starts_at - now) / timedelta(days=1)
        halvings = (km[each.cinema_id] or 0) / HALVING_KM + days / HALVING_DAYS
        return math.log2(appeal.get(each.movie_id or 0, UNKNOWN_FILM)) - halvings

    return [
        Showing(each, km[each.cinema_id], estimates.get(each.movie_id or 0))
        for each in sorted(screenings, key=worth, reverse=True)
    ]


def by_film(showings: Iterable[Showing]) -> list[Billing]:
    """In the order of each film's first showing here."""
    billings: dict[object, Billing] = {}
    for showing in showings:
        movie, title = showing.screening.movie, showing.screening.title
        billing = billings.setdefault(movie or title, Billing(title, movie, showing.estimate))
        billing.showings.append(showing)
    return list(billings.values())


def showings_of(user: User | AnonymousUser, movie: Movie) -> list[Showing]:
    """For members only, since the cinemas tell where the household lives."""
    found = screenings_for(user).filter(movie=movie) if isinstance(user, User) else []
    return [Showing(each) for each in found]


def watchlisted_on_screen(user: User) -> list[Billing]:
    wanted = screenings_for(user).filter(movie__in=marked_ids([user.pk], MarkKind.WATCHLIST))
    return by_film(map(Showing, wanted))


def _appeal(user: User, recommender: Recommender, ids: set[int]) -> dict[int, float]:
    movies = Movie.objects.with_ids(ids).order_by("-acclaim", "pk").values_list("pk", flat=True)
    ranked = recommender.rank(list(movies))
    appeal = {pk: LEAST_LIKED ** (place / len(ranked)) for place, pk in enumerate(ranked)}
    appeal |= dict.fromkeys(movies.filter(pk__in=seen_ids([user.pk])), SEEN)
    wanted = movies.filter(pk__in=marked_ids([user.pk], MarkKind.WATCHLIST))
    return appeal | dict.fromkeys(wanted, WATCHLISTED)


def _span(when: When) -> tuple[datetime, datetime]:
    """A night lasts until the small hours, and a weekend begins on Friday evening."""
    first = last = (timezone.localtime() - timedelta(hours=NIGHT_ENDS.hour)).date()
    if when == When.WEEKEND:
        first += timedelta(days=FRIDAY - first.weekday())
        last = first + timedelta(days=2)
    start = datetime.combine(first, EVENING)
    end = datetime.combine(last + timedelta(days=1), NIGHT_ENDS)
    return timezone.make_aware(start), timezone.make_aware(end)


def _is_within(screening: Screening, start: datetime, end: datetime) -> bool:
    if screening.has_time:
        return start <= screening.starts_at < end
    return start.date() <= timezone.localdate(screening.starts_at) < end.date()
