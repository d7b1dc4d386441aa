"""Every change to a list. The caller has checked that the member owns it.

Locks are taken in the order member, film, list.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.core import bulk
from movierec.lists.models import LONGEST_NOTE, ListEntry, NamedList, Visibility
from movierec.lists.queries import movie_ids_of
from movierec.movies.models import Movie
from movierec.movies.services import lock_movie
from movierec.users.models import User

MOST_LISTS = 1000
LONGEST_LIST = 10_000


@transaction.atomic
def create_list(
    *,
    user: User,
    name: str,
    description: str = "",
    ordered: bool = False,
    visibility: str = Visibility.PRIVATE,
) -> NamedList:
    if not User.objects.select_for_update(no_key=True).filter(pk=user.pk, is_active=True):
        raise PermissionDenied  # The account was closed while this request ran.
    if user.lists.count() >= MOST_LISTS:
        raise ValidationError(_("You can have up to %(most)s lists.") % {"most": MOST_LISTS})
    movie_list = NamedList(
        user=user, name=name, description=description, ordered=ordered, visibility=visibility
    )
    movie_list.clean_fields(exclude=["user"])
    movie_list.save()
    return movie_list


def update_list(*, movie_list: NamedList, **fields: Any) -> None:
    """Change the given ones of `name`, `description`, `ordered` and `visibility`."""
    with _changing(movie_list):
        for name, value in fields.items():
            setattr(movie_list, name, value)
        movie_list.clean_fields(exclude=["user"])
        movie_list.save(update_fields=list(fields))


def delete_list(*, movie_list: NamedList) -> None:
    with transaction.atomic():
        NamedList.objects.select_for_update().filter(pk=movie_list.pk).first()
        NamedList.objects.filter(pk=movie_list.pk).delete()


@transaction.atomic
def add_movie(
    *, movie_list: NamedList, movie: Movie, note: str | None = None, number: int | None = None
) -> ListEntry:
    """Put the film on the list, at the end unless there is a `number`.

    If it is on the list already, only what is given changes.
    """
    _check_note(note or "")
    movie = lock_movie(movie)
    with _changing(movie_list):
        entry = movie_list.entries.filter(movie=movie).first()
        if not entry:
            size = movie_list.entries.aggregate(count=Count("pk"), last=Max("position", default=0))
            if size["count"] >= LONGEST_LIST:
                message = _("A list can hold up to %(most)s films.")
                raise ValidationError(message % {"most": LONGEST_LIST})
            entry = ListEntry(movie_list=movie_list, movie=movie, position=size["last"] + 1)
        if note is not None:
            entry.note = note
        entry.save()
        if number is not None:
            move_to(movie_list=movie_list, movie_id=movie.pk, number=number)
        return entry


@transaction.atomic
def remove_movie(*, movie_list: NamedList, movie: Movie) -> ListEntry | None:
    """Return the entry that was removed, if the film was on the list."""
    movie = lock_movie(movie)
    with _changing(movie_list):
        entry = movie_list.entries.filter(movie=movie).first()
        movie_list.entries.filter(movie=movie).delete()
        return entry


@transaction.atomic
def set_note(*, movie_list: NamedList, movie: Movie, note: str) -> str:
    """Return the note that the film had."""
    movie = lock_movie(movie)
    with _changing(movie_list):
        entry = movie_list.entries.filter(movie=movie).first()
        if not entry:
            raise _not_on_the_list()
        if len(note) > len(entry.note):  # A merge can leave a longer one, which may be corrected.
            _check_note(note)
        movie_list.entries.filter(pk=entry.pk).update(note=note)
    return entry.note


def move_beside(*, movie_list: NamedList, movie_id: int, other_id: int, after: bool) -> None:
    """Put a film just before or after another, wherever that one is by now."""
    with _changing(movie_list):
        order = list(movie_list.entries.values_list("movie_id", flat=True))
        if not {movie_id, other_id}.issubset(order):
            raise _not_on_the_list()
        if movie_id != other_id:
            order.remove(movie_id)
            order.insert(order.index(other_id) + after, movie_id)
            _renumber(movie_list, order)


def move_to(*, movie_list: NamedList, movie_id: int, number: int) -> None:
    """Make a film the list's `number`th, as its owner sees it. Past the end means last."""
    with _changing(movie_list):
        shown = movie_ids_of(movie_list, movie_list.user)
        if movie_id not in shown:
            raise _not_on_the_list()
        index = min(max(number, 1), len(shown)) - 1
        after = index > shown.index(movie_id)
        move_beside(movie_list=movie_list, movie_id=movie_id, other_id=shown[index], after=after)


def prepare_merge(*, duplicate: Movie, into: Movie) -> None:
    """Where a list has both films, the one that stays gets the higher place and both notes."""
    affected = NamedList.objects.filter(pk__in=duplicate.list_entries.values("movie_list"))
    list(affected.order_by("pk").select_for_update(no_key=True).values_list("pk"))
    for kept in into.list_entries.filter(movie_list__in=affected):
        if dropped := duplicate.list_entries.filter(movie_list=kept.movie_list_id).first():
            kept.position = min(kept.position, dropped.position)
            kept.added_at = min(kept.added_at, dropped.added_at)
            kept.note = "\n\n".join(dict.fromkeys(filter(None, [kept.note, dropped.note])))
            kept.save()


@contextmanager
def _changing(movie_list: NamedList) -> Iterator[None]:
    """A transaction that holds the list's lock, and records when the list changed."""
    movie_list.updated_at = timezone.now()
    with transaction.atomic():
        if not NamedList.objects.filter(pk=movie_list.pk).update(updated_at=movie_list.updated_at):
            raise ValidationError(_("That list has been deleted."))
        yield


def _not_on_the_list() -> ValidationError:
    return ValidationError(_("That film is no longer on the list."))


def _renumber(movie_list: NamedList, movie_ids: list[int]) -> None:
    """Number the entries from one in this order, writing only the positions that change."""
    positions = {pk: position for position, pk in enumerate(movie_ids, 1)}
    stored = movie_list.entries.values_list("pk", "movie_id", "position")
    rows = [(positions[movie], pk) for pk, movie, old in stored if positions.get(movie, old) != old]
    bulk.update(ListEntry, ["position"], rows)
    NamedList.objects.filter(pk=movie_list.pk).update(arranged=True)


def _check_note(note: str) -> None:
    if len(note) > LONGEST_NOTE:
        message = _("A note can have up to %(most)s characters.") % {"most": LONGEST_NOTE}
        raise ValidationError({"note": message})
