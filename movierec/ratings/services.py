"""Every change to a member's taste."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.movies.models import Feature, Movie
from movierec.ratings import tallies
from movierec.ratings.models import Mark, MarkKind, MutedFeature, Rating, Viewing
from movierec.ratings.signals import taste_changed
from movierec.users.models import User

HALF_STARS = {half / 2: half for half in range(1, 11)}
FURTHEST_ZONE = datetime.timedelta(hours=14)  # It may already be tomorrow where the member is.


@contextmanager
def changing_taste(user: User) -> Iterator[None]:
    """A transaction that holds the member's lock and announces the change once it commits."""
    with transaction.atomic():
        if not User.objects.filter(pk=user.pk).update(taste_version=F("taste_version") + 1):
            raise PermissionDenied  # The account was deleted while this request ran.
        user.refresh_from_db(fields=["taste_version"])
        yield
        transaction.on_commit(lambda: taste_changed.send(User, user_id=user.pk))


def rate(
    *, user: User, movie: Movie, stars: float, time: int | None = None, date_only: bool = False
) -> Rating:
    """Rate it now or, to undo a change, at the `time` that the earlier rating had."""
    now = int(timezone.now().timestamp())
    if stars not in HALF_STARS:
        raise ValidationError({"rating": _("A rating is 0.5 to 5, in half stars.")})
    if time is not None and not 0 <= time <= now + FURTHEST_ZONE.total_seconds():
        raise ValidationError({"time": _("That date is still to come.")})
    rating = Rating(
        user=user,
        movie=movie,
        half_stars=HALF_STARS[stars],
        time=now if time is None else time,
        date_only=date_only,
    )
    with changing_taste(user):
        old = _lock_rating(user, movie)
        rating.save(force_insert=old is None)
        tallies.shift({movie.pk: (old, rating.half_stars)})
    return rating


def clear_rating(*, user: User, movie: Movie) -> None:
    with changing_taste(user):
        if old := _lock_rating(user, movie):
            Rating.objects.filter(user=user, movie=movie).delete()
            tallies.shift({movie.pk: (old, None)})


def forget_ratings(*, user: User) -> None:
    """Remove all of a member's ratings, inside a transaction that holds their lock."""
    ratings = dict(user.ratings.values_list("movie_id", "half_stars"))
    tallies.lock_movies(list(ratings))
    user.ratings.all().delete()
    tallies.shift({movie_id: (old, None) for movie_id, old in ratings.items()})


def set_mark(*, user: User, movie: Movie, kind: MarkKind, on: bool) -> None:
    with changing_taste(user):
        if on:
            Mark.objects.get_or_create(user=user, movie=movie, kind=kind)
        else:
            Mark.objects.filter(user=user, movie=movie, kind=kind).delete()


def log_viewing(
    *, user: User, movie: Movie, date: datetime.date, rewatch: bool | None = None
) -> Viewing:
    if date > (timezone.now() + FURTHEST_ZONE).date():
        raise ValidationError({"date": _("That date is still to come.")})
    viewings = Viewing.objects.filter(user=user, movie=movie)
    with changing_taste(user):
        if rewatch is None:
            rewatch = viewings.filter(date__lt=date).exists()
        viewing, _new = viewings.get_or_create(
            user=user, movie=movie, date=date, defaults={"rewatch": rewatch}
        )
    return viewing


def remove_viewing(*, user: User, movie: Movie, date: datetime.date) -> None:
    with changing_taste(user):
        Viewing.objects.filter(user=user, movie=movie, date=date).delete()


def set_muted(*, user: User, feature: Feature, muted: bool) -> None:
    with changing_taste(user):
        if muted:
            MutedFeature.objects.get_or_create(user=user, feature=feature)
        else:
            MutedFeature.objects.filter(user=user, feature=feature).delete()


def _lock_rating(user: User, movie: Movie) -> int | None:
    """Lock the film, and give the member's present rating of it in half stars."""
    if not tallies.lock_movies([movie.pk]):
        raise ValidationError(_("This film is no longer in the catalogue."))
    ratings = Rating.objects.filter(user=user, movie=movie)
    return ratings.values_list("half_stars", flat=True).first()
