"""Making one film of two, without losing anything that points to either."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, F, ForeignKey, Model, OuterRef, Q, Subquery, UniqueConstraint
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.movies import services
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of, references
from movierec.movies.signals import movies_merging
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.users.models import User


@transaction.atomic
def merge_movies(*, duplicate: Movie, into: Movie, keep_facts: bool = True) -> Movie:
    """Move all that the duplicate has to the other film, and delete it.

    Where someone rated both, the newer rating stands.
    """
    if duplicate.pk == into.pk:
        raise ValidationError(_("A film can’t be merged with itself."))
    # People are locked before films, as everywhere.
    for rows in (duplicate.ratings, duplicate.marks):
        concerned = Subquery(rows.values("user_id"))
        User.objects.filter(pk__in=concerned).update(taste_version=F("taste_version") + 1)
    both = Movie.objects.filter(pk__in=[duplicate.pk, into.pk])
    listed = list(both.order_by("pk").select_for_update().values_list("listed", flat=True))
    if len(listed) < 2:
        raise services.MovieGone

    movies_merging.send(Movie, duplicate=both.get(pk=duplicate.pk), into=both.get(pk=into.pk))
    newer = Rating.objects.filter(movie=duplicate, user=OuterRef("user"), time__gt=OuterRef("time"))
    Rating.objects.filter(Exists(newer), movie=into).delete()
    _repoint(Movie, duplicate.pk, into.pk)

    if keep_facts:
        services.complete_movies(facts={into.pk: facts_of([duplicate.pk])[duplicate.pk]})
    services.set_listed(movie_ids=[into.pk], listed=any(listed))
    services.delete_movies(movie_ids=[duplicate.pk])
    tallies.recount([into.pk])
    both.update(changed_at=timezone.now())
    return both.get()


def _repoint(model: type[Model], old: Any, new: Any) -> None:
    """Turn every reference to one row into a reference to another.

    A referring row that would then repeat one that is there is merged into it in the same way,
    so the votes for two entries of a shortlist end up on one.
    """
    for link in references(model):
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
