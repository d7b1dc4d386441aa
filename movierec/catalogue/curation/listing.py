"""Deciding on the films that members brought: listing, merging or dismissing them."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial

from django.db.models import Count

from movierec.catalogue.curation.merging import merge_unless_held_apart
from movierec.catalogue.curation.queries import possible_duplicates
from movierec.core import bulk
from movierec.movies import services
from movierec.movies.models import Movie
from movierec.movies.sources import MEMBERS

BATCH = 200
MOST_MERGED = 200  # A request does no more than this many, which takes some seconds.


def confirm_films(*, movie_ids: Collection[int]) -> int:
    """List those that have no listed lookalike, as one film each. Gives how many."""
    count = 0
    for batch in bulk.batches(sorted(movie_ids), BATCH):
        with bulk.batch_transaction():
            bulk.queue_for(Movie)
            movies = list(Movie.objects.filter(pk__in=batch, listed=False).order_by("pk"))
            chosen: set[int] = set()
            for movie, others in possible_duplicates(movies).items():
                if not any(other.listed or other.pk in chosen for other in others):
                    chosen.add(movie.pk)
            list_as_brought(movie_ids=chosen)
        count += len(chosen)
    return count


def list_as_brought(*, movie_ids: Collection[int]) -> None:
    """List films on the members' word, which any source may revise later."""
    services.lock_movies(movie_ids)
    Movie.objects.filter(pk__in=movie_ids, listed=False).update(main_source=MEMBERS)
    services.set_listed(movie_ids=movie_ids, listed=True)


def merge_films(*, movie_ids: Collection[int]) -> int:
    """Merge each unlisted film that has one listed lookalike into it. Gives how many."""
    count = 0
    for batch in bulk.batches(sorted(movie_ids), BATCH):
        movies = list(Movie.objects.filter(pk__in=batch, listed=False))
        for movie, others in possible_duplicates(movies).items():
            listed = [other for other in others if other.listed]
            if len(listed) == 1 and count < MOST_MERGED:
                with suppress(services.MovieGone), bulk.batch_transaction():
                    count += merge_unless_held_apart(duplicate=movie, into=listed[0])
    return count


def dismiss_films(*, movie_ids: Collection[int], dismissed: bool = True) -> int:
    """Take films off the admins' queue. Those who brought them keep them. Gives how many."""
    count = 0
    for batch in bulk.batches(sorted(movie_ids)):
        with bulk.batch_transaction():
            movies = Movie.objects.filter(pk__in=services.lock_movies(batch), listed=False)
            count += movies.exclude(dismissed=dismissed).update(dismissed=dismissed)
    return count


def list_shared_films(*, movie_ids: Collection[int]) -> int:
    """List those that two members brought with the same title and year. Gives how many.

    Pass only films that a public service names, such as a Letterboxd export's. Two members'
    own sheets may both hold their wedding video.
    """
    count = 0
    for batch in bulk.batches(sorted(movie_ids)):
        movies = Movie.objects.filter(pk__in=batch, listed=False, dismissed=False).exclude(
            year=None
        )
        shared = movies.alias(members=Count("brought_by")).filter(members__gte=2)
        count += confirm_films(movie_ids=list(shared.values_list("pk", flat=True)))
    return count


# What an admin can do to many films at once.
DECISIONS: dict[str, Callable[..., int]] = {
    "confirm": confirm_films,
    "merge": merge_films,
    "dismiss": dismiss_films,
    "restore": partial(dismiss_films, dismissed=False),
}
