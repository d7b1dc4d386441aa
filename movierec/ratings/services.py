"""Every change to a member's taste."""

import datetime
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.core import bulk
from movierec.movies.models import Feature, Movie
from movierec.movies.services import lock_movie, lock_movies
from movierec.ratings import tallies
from movierec.ratings.models import (
    LONGEST_TAG,
    SEEN_MARKS,
    Mark,
    MarkKind,
    MutedFeature,
    Rating,
    Viewing,
    ViewingTag,
)
from movierec.ratings.signals import taste_changed
from movierec.users.models import User

HALF_STARS = {half / 2: half for half in range(1, 11)}
FURTHEST_ZONE = datetime.timedelta(hours=14)  # It may already be tomorrow where the member is.
FIRST_DAY = datetime.date(1900, 1, 1)
FORGOTTEN_AT_ONCE = 1000
MOST_TAGS = 50


def lock_members(users: QuerySet[User]) -> None:
    """Needs a transaction. Locking in the order of ids means that two can't deadlock."""
    list(users.order_by("pk").select_for_update(no_key=True).values_list("pk"))


@transaction.atomic(savepoint=False)
def expire_lists(users: QuerySet[User]) -> int:
    """Make these members' stored lists and shelves stale. Returns how many members there are.

    Call it in the transaction that changes anything that their recommendations depend on.
    """
    lock_members(users)
    return users.update(taste_version=F("taste_version") + 1)


@contextmanager
def changing_taste(user: User) -> Iterator[None]:
    """A transaction that holds the member's lock and announces the change once it commits."""
    with transaction.atomic():
        if not expire_lists(User.objects.filter(pk=user.pk)):
            raise PermissionDenied  # The account was deleted while this request ran.
        user.refresh_from_db(fields=["taste_version", "ratings_public"])
        yield
        transaction.on_commit(lambda: taste_changed.send(User, user_id=user.pk))


def rate(
    *, user: User, movie: Movie, stars: float, time: int | None = None, date_only: bool = False
) -> Rating:
    """Rate it now or, to undo a change, at the `time` that the earlier rating had.

    A first rating takes the film off the watchlist, as a viewing or "seen" does.
    """
    now = int(timezone.now().timestamp())
    if stars not in HALF_STARS:
        raise ValidationError({"rating": _("A rating is 0.5 to 5, in half stars.")})
    if time is not None and not 0 <= time <= now + FURTHEST_ZONE.total_seconds():
        raise ValidationError({"time": _("That date is still to come.")})
    with changing_taste(user):
        movie = lock_movie(movie)
        old = _half_stars(user, movie)
        rating = Rating(
            user=user,
            movie=movie,
            half_stars=HALF_STARS[stars],
            time=now if time is None else time,
            date_only=date_only,
            private=not user.ratings_public,
        )
        with tallies.tracking(user.ratings.filter(movie=movie)):
            rating.save(force_insert=old is None)
        if old is None and time is None:
            _leave_watchlist(user, movie)
    return rating


def clear_rating(*, user: User, movie: Movie) -> None:
    with changing_taste(user):
        rating = user.ratings.filter(movie=lock_movie(movie))
        with tallies.tracking(rating):
            rating.delete()


def require_rating(*, user: User, movie: Movie, among: Collection[float]) -> None:
    """Refuse unless the member's stars, or 0 for none, are among these. Needs a transaction.

    Undo calls this first, so that it doesn't overwrite a change made on another device since.
    """
    lock_members(User.objects.filter(pk=user.pk))
    if (_half_stars(user, movie) or 0) / 2 not in among:
        raise ValidationError(_("That rating has been changed since, so nothing was undone."))


def forget_ratings(*, user: User) -> None:
    """Remove all the ratings of a closed account. The tallies are right at every commit."""
    while movie_ids := list(user.ratings.values_list("movie_id", flat=True)[:FORGOTTEN_AT_ONCE]):
        ratings = user.ratings.filter(movie_id__in=movie_ids)
        with bulk.batch_transaction():
            lock_movies(movie_ids)
            with tallies.tracking(ratings):
                ratings.delete()


def apply_publicity(*, user: User) -> None:
    """Make the ratings as public as the member now says. The transaction holds their lock."""
    outdated = user.ratings.filter(private=user.ratings_public)
    lock_movies(list(outdated.values_list("movie_id", flat=True)))
    with tallies.tracking(user.ratings.all()):
        outdated.update(private=not user.ratings_public)


def set_mark(
    *, user: User, movie: Movie, kind: MarkKind, on: bool, since: datetime.datetime | None = None
) -> None:
    """Undo gives `since`, to bring a mark back with the date that it had."""
    with changing_taste(user):
        movie = lock_movie(movie)
        if not on:
            Mark.objects.filter(user=user, movie=movie, kind=kind).delete()
            return
        dated = {"created_at": min(since or timezone.now(), timezone.now())}
        _mark, new = Mark.objects.get_or_create(user=user, movie=movie, kind=kind, defaults=dated)
        if new and kind in SEEN_MARKS:
            _leave_watchlist(user, movie)


def log_viewing(
    *,
    user: User,
    movie: Movie,
    date: datetime.date,
    rewatch: bool | None = None,
    tags: Iterable[str] = (),
) -> Viewing:
    """With `rewatch`, it is one even if the diary has no earlier viewing.

    If the diary has this viewing already, the tags are added to those that it has.
    """
    _check_day(date)
    with changing_taste(user):
        movie = lock_movie(movie)
        if not rewatch:
            _take_over_automatic(user.viewings.filter(movie=movie), date)
        viewing, new = Viewing.objects.get_or_create(
            user=user, movie=movie, date=date, defaults={"rewatch": bool(rewatch)}
        )
        if new:
            _leave_watchlist(user, movie)
        if tags:
            _write_tags(viewing, [*tags, *viewing.tags.values_list("name", flat=True)])
        mark_rewatches(user=user, movie_ids=[movie.pk])
        viewing.refresh_from_db(fields=["rewatch", "rewatch_inferred"])
    return viewing


def move_viewing(*, user: User, movie: Movie, date: datetime.date, to: datetime.date) -> Viewing:
    """Give a diary entry another day."""
    _check_day(to)
    with changing_taste(user):
        movie = lock_movie(movie)
        viewings = user.viewings.filter(movie=movie).select_related("movie")
        days = set(viewings.values_list("date", flat=True))
        if date != to and {date, to} <= days:
            raise ValidationError({"date": _("Your diary has this film on that day already.")})
        if not {date, to} & days:
            raise ValidationError(_("That viewing is no longer in your diary."))
        viewings.filter(date=date).update(date=to, automatic=False)
        mark_rewatches(user=user, movie_ids=[movie.pk])
        return viewings.get(date=to)


def tag_viewing(*, user: User, movie: Movie, date: datetime.date, tags: Iterable[str]) -> Viewing:
    """Replace a diary entry's tags."""
    with changing_taste(user):
        viewing = user.viewings.filter(movie=lock_movie(movie), date=date).first()
        if not viewing:
            raise ValidationError(_("That viewing is no longer in your diary."))
        _write_tags(viewing, tags)
    return viewing


def tag_names(tags: Iterable[str]) -> list[str]:
    """Tags as they are stored: split at commas, in lower case, sorted and without repeats."""
    text = unicodedata.normalize("NFC", ",".join(tags).lower())
    return sorted({" ".join(name.split()) for name in text.split(",")} - {""})


def remove_viewing(*, user: User, movie: Movie, date: datetime.date) -> None:
    with changing_taste(user):
        movie = lock_movie(movie)
        Viewing.objects.filter(user=user, movie=movie, date=date).delete()
        mark_rewatches(user=user, movie_ids=[movie.pk])


def mark_rewatches(*, user: User, movie_ids: Collection[int]) -> None:
    """Call this after adding, moving or deleting a member's viewings of these films."""
    recompute_rewatches(user.viewings.filter(movie_id__in=movie_ids))


def recompute_rewatches(viewings: QuerySet[Viewing]) -> None:
    """A viewing is a rewatch if the diary has an earlier one, or if the member said so."""
    earlier = Exists(
        Viewing.objects.filter(
            user=OuterRef("user"), movie=OuterRef("movie"), date__lt=OuterRef("date")
        )
    )
    viewings.filter(earlier, rewatch=False).update(rewatch=True, rewatch_inferred=True)
    viewings.filter(~earlier, rewatch_inferred=True).update(rewatch=False, rewatch_inferred=False)


def set_muted(*, user: User, feature: Feature, muted: bool) -> None:
    with changing_taste(user):
        if muted:
            MutedFeature.objects.get_or_create(user=user, feature=feature)
        else:
            MutedFeature.objects.filter(user=user, feature=feature).delete()


def _half_stars(user: User, movie: Movie) -> int | None:
    return user.ratings.filter(movie=movie).values_list("half_stars", flat=True).first()


def _take_over_automatic(viewings: QuerySet[Viewing], date: datetime.date) -> None:
    """A media server's viewing within a day of this one is the same, and gets the member's date."""
    day = datetime.timedelta(days=1)
    near = viewings.filter(automatic=True, date__range=(date - day, date + day))
    if (same := near.order_by("date").last()) and not viewings.filter(date=date).exists():
        viewings.filter(pk=same.pk).update(date=date, automatic=False)


def _leave_watchlist(user: User, movie: Movie) -> None:
    user.marks.filter(movie=movie, kind=MarkKind.WATCHLIST).delete()


def _write_tags(viewing: Viewing, tags: Iterable[str]) -> None:
    names = tag_names(tags)
    if len(names) > MOST_TAGS or any(len(name) > LONGEST_TAG for name in names):
        message = _("A viewing can have up to %(most)s tags, of up to %(longest)s characters each.")
        raise ValidationError({"tags": message % {"most": MOST_TAGS, "longest": LONGEST_TAG}})
    viewing.tags.all().delete()
    ViewingTag.objects.bulk_create(ViewingTag(viewing=viewing, name=name) for name in names)


def _check_day(date: datetime.date) -> None:
    if date > (timezone.now() + FURTHEST_ZONE).date():
        raise ValidationError({"date": _("That date is still to come.")})
    if date < FIRST_DAY:
        raise ValidationError({"date": _("Write the year in full, such as 2024.")})
