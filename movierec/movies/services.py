"""Every change to the catalogue. Each keeps a film's titles, features and search words in step."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.core import bulk
from movierec.movies import storing
from movierec.movies.facts import SINGLE_FACTS, Facts
from movierec.movies.models import Movie, RemovedMovie
from movierec.movies.queries import current_ids, facts_of, references

# Makes a film's new facts from those that it has and those that are given.
Combine = Callable[[Facts, Facts], Facts]


class MovieGone(ValidationError, Http404):
    """The film was deleted while a request about it was on its way.

    A view that shows refusals shows this one, and any other view answers 404.
    """

    def __init__(self) -> None:
        super().__init__(_("This film is no longer in the catalogue."))


def lock_movies(movie_ids: Collection[int]) -> list[int]:
    """Those of the films that still exist, locked in id order so that writers can't deadlock."""
    return _locked(Movie.objects.with_ids(movie_ids))


def lock_current(movie_ids: Collection[int]) -> dict[int, int]:
    """Lock the films, or those that they were merged into, and give each one's id as it is now.

    A deleted film is left out. A transaction calls this before it writes a row that points to a
    film, so that no merge or deletion can come between.
    """
    current = {pk: pk for pk in lock_movies(movie_ids)}
    if gone := set(movie_ids) - current.keys():
        merged = current_ids(gone)
        locked = lock_current(set(merged.values()))
        current |= {old: locked[new] for old, new in merged.items() if new in locked}
    return current


def lock_movie(movie: Movie) -> Movie:
    """`lock_current` for one film. Raises `MovieGone` if it was deleted."""
    pk = lock_current([movie.pk]).get(movie.pk)
    if pk is None:
        raise MovieGone
    return movie if pk == movie.pk else Movie.objects.get(pk=pk)


def add_movie(*, facts: Facts, listed: bool = True) -> Movie:
    return Movie.objects.get(pk=add_movies(films=[facts], listed=listed)[0])


def add_movies(*, films: Sequence[Facts], listed: bool = True) -> list[int]:
    """Add the films without looking for duplicates, and give their ids in the same order."""
    added: list[int] = []
    for batch in bulk.batches([_checked(facts) for facts in films]):
        with bulk.batch_transaction():
            added += add_cleaned_movies(films=batch, listed=listed)
    return added


def add_cleaned_movies(*, films: Sequence[Facts], listed: bool = True) -> list[int]:
    """`add_movies` for cleaned facts that have titles. Needs a transaction."""
    return storing.insert(films, listed=listed) if films else []


def revise_movies(*, facts: Mapping[int, Facts], combine: Combine, by_admin: bool = False) -> int:
    """Combine each film's facts with the cleaned ones given. Gives how many films changed.

    It needs a transaction. Only an admin changes what an admin has corrected.
    """
    before, changed = facts_of(facts, lock=True), {}
    for pk, old in before.items():
        new = combine(old, facts[pk])
        new = _checked(new if by_admin else new.keeping_corrections(old))
        if new != old:
            changed[pk] = new
    if changed:
        storing.rewrite(changed, before)
    return len(changed)


@transaction.atomic
def edit_movie(*, movie: Movie, facts: Facts) -> Movie:
    """Make these the film's facts, as an admin's corrections that no source will undo."""

    def edited(old: Facts, new: Facts) -> Facts:
        typed = {name: getattr(new, name) for name in [*SINGLE_FACTS, "other_titles", "features"]}
        return replace(old, **typed, corrected=(*old.corrected, *old.differences(new)))

    if not lock_movies([movie.pk]):
        raise MovieGone
    revise_movies(facts={movie.pk: facts.cleaned()}, combine=edited, by_admin=True)
    if (movie.imdb_id, movie.tmdb_id) != (facts.imdb_id, facts.tmdb_id):
        drop_artwork(movies=Movie.objects.filter(pk=movie.pk))
    return Movie.objects.get(pk=movie.pk)


def confirm_movies(*, facts: Mapping[int, Facts]) -> None:
    """List films that members brought, with a trusted source's facts in place of theirs."""
    revise_movies(facts=facts, combine=lambda old, new: replace(new, year=new.year or old.year))
    set_listed(movie_ids=facts.keys(), listed=True)


def check_imdb_id_is_free(imdb_id: int | None, movie: Movie | None) -> None:
    """Refuse an id that another listed film has."""
    others = Movie.objects.listed().exclude(pk=(movie and movie.pk) or 0)
    if imdb_id and (holder := others.filter(imdb_id=imdb_id).first()):
        message = _("%(film)s has this IMDb id already. If they are one film, merge them.")
        raise ValidationError({"imdb_id": message % {"film": holder}})


def drop_artwork(*, movies: QuerySet[Movie]) -> None:
    movies.update(tmdb_poster="", tmdb_plot="", tmdb_fetched_at=None)


def set_listed(*, movie_ids: Collection[int], listed: bool) -> None:
    for batch in bulk.batches(sorted(movie_ids)):
        with bulk.batch_transaction():
            if ids := _locked(Movie.objects.filter(pk__in=batch).exclude(listed=listed)):
                Movie.objects.filter(pk__in=ids).update(
                    listed=listed, changed_at=timezone.now(), source_digest=None
                )
                storing.count_features(ids, 1 if listed else -1)
                storing.advance_version()


def delete_movies(*, movie_ids: Collection[int]) -> None:
    """Delete the films and all that refers to them, members' ratings included."""
    for batch in bulk.batches(sorted(movie_ids), 500):
        with bulk.batch_transaction():
            movies = Movie.objects.filter(pk__in=batch)
            _locked(movies)
            storing.count_features(list(movies.listed().values_list("pk", flat=True)), -1)
            deleted, _by_model = movies.only("pk").delete()
            if deleted:
                storing.advance_version()


@transaction.atomic
def delete_unused_movies(*, movie_ids: Collection[int]) -> int:
    """Delete those of the films that no person and no data set refers to. Gives how many."""
    # The full lock keeps out a new comment or mark, as well as a rating.
    locked = Movie.objects.filter(pk__in=movie_ids).order_by("pk").select_for_update()
    movies = Movie.objects.filter(pk__in=list(locked.values_list("pk", flat=True)))
    for link in references():
        movies = movies.exclude(
            Exists(link.model._base_manager.filter(**{link.name: OuterRef("pk")}))
        )
    unused = list(movies.values_list("pk", flat=True))
    delete_movies(movie_ids=unused)
    return len(unused)


def keep_out(*, movie: Movie, by_title: bool = False) -> None:
    """Stop sources from adding a listed film again, once it has been deleted or merged away."""
    if movie.listed:
        title = {"title_key": movie.sort_key, "year": movie.year} if by_title else {}
        RemovedMovie.objects.create(imdb_id=movie.imdb_id, wikidata_id=movie.wikidata_id, **title)


def _locked(movies: QuerySet[Movie]) -> list[int]:
    return list(movies.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


def _checked(facts: Facts) -> Facts:
    facts = facts.cleaned()
    if not facts.title:
        raise ValidationError({"title": _("A film needs a title.")})
    return facts
