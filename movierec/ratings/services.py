"""Every change to a member's taste."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from movierec.movies.models import Feature, Movie
from movierec.ratings import tallies
from movierec.ratings.models import Mark, MarkKind, MutedFeature, Rating
from movierec.ratings.signals import taste_changed
from movierec.users.models import User

HALF_STARS = {half / 2: half for half in range(1, 11)}


@contextmanager
def changing_taste(user: User) -> Iterator[None]:
    """A transaction that holds the member's lock and announces the change once it commits."""
    with transaction.atomic():
        if not User.objects.filter(pk=user.pk).update(taste_version=F("taste_version") + 1):
            raise PermissionDenied  # The account was deleted while this request ran.
        user.refresh_from_db(fields=["taste_version"])
        yield
        transaction.on_commit(lambda: taste_changed.send(User, user_id=user.pk))


def rate(*, user: User, movie: Movie, stars: float) -> Rating:
    if stars not in HALF_STARS:
        raise ValidationError({"rating": _("A rating is 0.5 to 5, in half stars.")})
    rating = Rating(
        user=user, movie=movie, half_stars=HALF_STARS[stars], time=int(time.time()), date_only=False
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
    # The watchlist neither feeds the model nor keeps a film off the list.
    with transaction.atomic() if kind == MarkKind.WATCHLIST else changing_taste(user):
        if on:
            Mark.objects.get_or_create(user=user, movie=movie, kind=kind)
        else:
            Mark.objects.filter(user=user, movie=movie, kind=kind).delete()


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
