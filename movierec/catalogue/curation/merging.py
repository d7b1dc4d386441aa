"""Making one film of two, without losing anything that points to either."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import (
    CASCADE,
    Exists,
    ForeignKey,
    Model,
    OuterRef,
    Q,
    Subquery,
    UniqueConstraint,
)
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.comments.models import Comment
from movierec.core import bulk
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.models import MergedMovie, Movie
from movierec.movies.queries import facts_of, references
from movierec.movies.signals import movies_merging
from movierec.ratings import tallies
from movierec.ratings.precedence import Score
from movierec.ratings.services import expire_lists, recompute_rewatches
from movierec.users.models import User

NAMES_SHOWN = 10


class WouldDropRatings(ValidationError):
    """The message names the members who have rated both films."""


@transaction.atomic
def merge_by_admin(*, duplicate: Movie, into: Movie, drop_ratings: bool = False) -> Movie:
    """Refuses a merge that would cost a member a rating, until the admin has agreed to that."""
    both = User.objects.filter(is_member=True, ratings__movie=duplicate).filter(ratings__movie=into)
    names = list(both.order_by("pk").values_list("username", flat=True)[: NAMES_SHOWN + 1])
    if names and not drop_ratings and duplicate != into:
        shown = ", ".join(names[:NAMES_SHOWN]) + "…" * (len(names) > NAMES_SHOWN)
        message = _("These members have rated both films, and would lose a rating: %(names)s.")
        raise WouldDropRatings(message % {"names": shown})
    return merge_movies(duplicate=duplicate, into=into)


def merge_unless_held_apart(*, duplicate: Movie, into: Movie) -> bool:
    """For merges that nobody looks at one by one. A member who has both knows them as two films."""

    def holding(movie: Movie) -> Q:
        own: list[Any] = [movie.ratings, movie.viewings, movie.marks, movie.comments]
        holders = [rows.values("user") for rows in own]
        holders += [movie.brought_by.values("pk"), movie.list_entries.values("movie_list__user")]
        return Q(*(("pk__in", ids) for ids in holders), _connector=Q.OR)

    if User.objects.filter(holding(duplicate), holding(into), is_member=True).exists():
        return False
    merge_movies(duplicate=duplicate, into=into, keep_facts=False)
    return True


@transaction.atomic
def merge_movies(*, duplicate: Movie, into: Movie, keep_facts: bool = True) -> Movie:
    """Move all that the duplicate has to the other film, and delete it.

    Every foreign key to a film follows, in whatever app. An app whose rows need more than that
    receives `movies_merging`. With `keep_facts`, the duplicate's facts fill the other's blanks.
    """
    if duplicate.pk == into.pk:
        raise ValidationError(_("A film can’t be merged with itself."))
    bulk.queue_for(Movie)
    # People are locked before films, as everywhere.
    for rows in (duplicate.ratings, duplicate.marks, duplicate.viewings):
        expire_lists(User.objects.filter(pk__in=Subquery(rows.values("user_id"))))
    both = Movie.objects.order_by("pk").select_for_update().in_bulk([duplicate.pk, into.pk])
    if len(both) < 2:
        raise services.MovieGone
    duplicate, into = both[duplicate.pk], both[into.pk]

    movies_merging.send(Movie, duplicate=duplicate, into=into)
    _drop_older_ratings(duplicate, into)
    _drop_repeated_comments(duplicate, into)
    _repoint(Movie, duplicate.pk, into.pk)
    recompute_rewatches(into.viewings.all())
    MergedMovie.objects.filter(movie=duplicate).update(movie=into)
    MergedMovie(pk=duplicate.pk, movie=into).save()

    if keep_facts:
        facts = facts_of([duplicate.pk])[duplicate.pk]
        services.revise_movies(facts={into.pk: facts}, combine=Facts.completed_by)
    services.set_listed(movie_ids=[into.pk], listed=duplicate.listed or into.listed)
    services.delete_movies(movie_ids=[duplicate.pk])
    tallies.recount([into.pk])
    Movie.objects.filter(pk=into.pk).update(changed_at=timezone.now())
    services.keep_out(movie=duplicate)
    return Movie.objects.get(pk=into.pk)


def _drop_older_ratings(duplicate: Movie, into: Movie) -> None:
    """Clear the way for the duplicate's ratings where they are the newer ones."""

    def scores(movie: Movie, other: Movie) -> dict[int, Score]:
        ratings = movie.ratings.filter(user__in=other.ratings.values("user"))
        return {pk: Score(*rest) for pk, *rest in ratings.values_list("user", *Score._fields)}

    kept, moving = scores(into, duplicate), scores(duplicate, into)
    for users in bulk.batches([user for user in kept if moving[user].is_newer_than(kept[user])]):
        into.ratings.filter(user__in=users).delete()


def _drop_repeated_comments(duplicate: Movie, into: Movie) -> None:
    """Of a review that is on both films, keep one with all the replies. A public one wins."""
    reviews = Comment.objects.filter(parent=None, user__isnull=False)
    for moving in reviews.filter(movie=duplicate):
        if same := reviews.filter(movie=into, user=moving.user_id, text=moving.text).first():
            kept, dropped = sorted([same, moving], key=lambda comment: comment.private)
            reviews.filter(pk=kept.pk).update(
                spoiler=kept.spoiler or dropped.spoiler, covered=kept.covered or dropped.covered
            )
            _repoint(Comment, dropped.pk, kept.pk, only_dependents=True)
            dropped.delete()


def _repoint(model: type[Model], old: Any, new: Any, *, only_dependents: bool = False) -> None:
    """Turn every reference to one row into a reference to another.

    A referring row that would then repeat one that is there is merged into it in the same way,
    so the votes for two entries of a shortlist end up on one. Dependents are the rows that
    would be deleted with the old one.
    """
    for link in references(model):
        if only_dependents and link.remote_field.on_delete is not CASCADE:
            continue
        rows = link.model._base_manager
        for others, condition in _unique_with(link):
            twins = rows.filter(condition, **{link.name: new}, **{f: OuterRef(f) for f in others})
            repeats = rows.filter(condition, Exists(twins), **{link.name: old})
            if references(link.model):
                for pk, twin in repeats.values_list("pk", Subquery(twins.values("pk")[:1])):
                    _repoint(link.model, pk, twin)
            repeats.delete()
        rows.filter(**{link.name: old}).update(**{link.name: new})


def _unique_with(link: "ForeignKey[Any, Any]") -> Iterator[tuple[list[str], Q]]:
    """For each unique key that holds this field: its other fields, and the rows that it binds."""
    meta = link.model._meta
    keys = [([field.name for field in meta.pk_fields], Q())]
    keys += [([link.name], Q())] if link.unique else []
    keys += [(list(names), Q()) for names in meta.unique_together]
    keys += [
        (list(each.fields), each.condition or Q())
        for each in meta.constraints
        if isinstance(each, UniqueConstraint)
    ]
    for names, condition in keys:
        if link.name in names:
            yield [name for name in names if name != link.name], condition
