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
from movierec.movies.models import (
    Movie,
    RemovedMovie,
)
from movierec.movies.queries import current_ids, facts_of, references


class MovieGone(ValidationError, Http404):
    """The film was deleted while a request about it was on its way.

    A view that shows refusals shows this one, and any other view answers 404.
    """

    def __init__(self) -> None:
        super().__init__(_("This film is no longer in the catalogue."))


def lock_movies(movie_ids: Collection[int]) -> list[int]:
    """Those of the films that still exist, locked in id order so that writers can't deadlock."""
    return _locked(Movie.objects.filter(pk__in=movie_ids))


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
    cleaned = [_checked(facts) for facts in films]
    added: list[int] = []
    for batch in bulk.batches(cleaned):
        with bulk.batch_transaction():
            rows = [(*row, listed) for row in storing.movie_rows(batch)]
            ids = bulk.insert_numbered(Movie, [*storing.COLUMNS, "listed"], rows)
            by_id = dict(zip(ids, batch, strict=True))
            storing.index_titles(by_id, rows)
            counts = storing.link_features(by_id)
            if listed:
                storing.shift_counts(counts)
            storing.advance_version()
        added += ids
    return added


def complete_movies(*, facts: Mapping[int, Facts]) -> int:
    """Fill the films' blanks and add titles and features. Gives how many films changed."""
    return _revise(facts, Facts.completed_by)


def correct_movies(*, facts: Mapping[int, Facts]) -> int:
    """Put what is stated in place of what the films have. Gives how many films changed."""
    return _revise(facts, Facts.corrected_by)


def update_movies(*, facts: Mapping[int, Facts]) -> int:
    """Take in facts that are `credited_to` a source. Gives how many films changed."""
    return _revise(facts, Facts.updated_by)


@transaction.atomic
def edit_movie(*, movie: Movie, facts: Facts) -> Movie:
    """Make these the film's facts, as an admin's corrections that no source will undo."""

    def edited(old: Facts, new: Facts) -> Facts:
        typed = {name: getattr(new, name) for name in [*SINGLE_FACTS, "other_titles", "features"]}
        return replace(old, **typed, corrected=(*old.corrected, *old.differences(new)))

    if not lock_movies([movie.pk]):
        raise MovieGone
    _revise({movie.pk: facts}, edited, by_admin=True)
    if (movie.imdb_id, movie.tmdb_id) != (facts.imdb_id, facts.tmdb_id):
        drop_artwork(movies=Movie.objects.filter(pk=movie.pk))
    return Movie.objects.get(pk=movie.pk)


def confirm_movies(*, facts: Mapping[int, Facts]) -> None:
    """List films that members brought, with a trusted source's facts in place of theirs."""
    _revise(facts, lambda old, new: Facts(old.title, old.year).corrected_by(new))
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
            movies = Movie.objects.filter(pk__in=batch).exclude(listed=listed)
            ids = _locked(movies)
            counts = storing.feature_counts(ids)
            Movie.objects.filter(pk__in=ids).update(listed=listed, changed_at=timezone.now())
            storing.shift_counts(counts if listed else {pk: -count for pk, count in counts.items()})
            if ids:
                storing.advance_version()


def delete_movies(*, movie_ids: Collection[int]) -> None:
    """Delete the films and all that refers to them, members' ratings included."""
    for batch in bulk.batches(sorted(movie_ids), 500):
        with bulk.batch_transaction():
            movies = Movie.objects.filter(pk__in=batch)
            counts = storing.feature_counts(_locked(movies.listed()))
            deleted, _by_model = movies.only("pk").delete()
            storing.shift_counts({pk: -count for pk, count in counts.items()})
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


def keep_out(*, movie: Movie) -> None:
    """Stop sources from adding a listed film again, once it has been deleted or merged away."""
    if movie.listed and (movie.imdb_id or movie.wikidata_id):
        RemovedMovie.objects.create(imdb_id=movie.imdb_id, wikidata_id=movie.wikidata_id)


def _locked(movies: QuerySet[Movie]) -> list[int]:
    return list(movies.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))


def _checked(facts: Facts) -> Facts:
    facts = facts.cleaned()
    if not facts.title:
        raise ValidationError({"title": _("A film needs a title.")})
    return facts


def _revise(
    given: Mapping[int, Facts], combine: Callable[[Facts, Facts], Facts], *, by_admin: bool = False
) -> int:
    count = 0
    for batch in bulk.batches(sorted(given), 1000):
        with bulk.batch_transaction():
            before, changed = facts_of(batch, lock=True), {}
            for pk, old in before.items():
                new = combine(old, given[pk].cleaned())
                new = _checked(new if by_admin else new.keeping_corrections(old))
                if new != old:
                    changed[pk] = new
            if changed:
                storing.rewrite(changed, before)
        count += len(changed)
    return count
