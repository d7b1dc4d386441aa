"""Keeping films' tallies right while thousands of ratings are written or deleted at a time."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from django.db.models import Count

from movierec.core import bulk
from movierec.movies import services
from movierec.movies.models import Movie
from movierec.ratings import tallies
from movierec.ratings.models import Rating

# For each film, how many ratings it has of 0.5, 1, … 5 stars.
Histograms = Mapping[int, Sequence[int]]


def count_ratings(user_ids: Sequence[int]) -> Histograms:
    """The histograms of these people's ratings alone."""
    histograms: dict[int, list[int]] = defaultdict(lambda: [0] * 10)
    for batch in bulk.batches(user_ids, 10_000):
        ratings = Rating.objects.filter(user_id__in=batch).values_list("movie_id", "half_stars")
        for movie_id, half_stars, count in ratings.annotate(Count("time")):
            histograms[movie_id][half_stars - 1] += count
    return dict(histograms)


def adjust(*, added: Histograms, removed: Histograms) -> None:
    """Account for ratings that this transaction wrote or deleted. It holds the films' locks.

    Adding up is far quicker than counting again. A film with only a few ratings keeps no
    histogram to add to, so it is counted.
    """
    zeros = [0] * 10
    changed = sorted(pk for pk in {*added, *removed} if added.get(pk) != removed.get(pk))
    for batch in bulk.batches(changed, 10_000):
        films = Movie.objects.filter(pk__in=batch).values_list("pk", "rating_count", "histogram")
        sums = {
            pk: [
                had + more - fewer
                for had, more, fewer in zip(
                    histogram or zeros, added.get(pk, zeros), removed.get(pk, zeros), strict=True
                )
            ]
            for pk, count, histogram in films
            if histogram or not count
        }
        tallies.store(sums)
        tallies.recount(set(batch) - sums.keys())


def lock_movies(movie_ids: Sequence[int]) -> list[int]:
    """Lock any number of films, given in ascending order. Returns those that still exist."""
    return [pk for batch in bulk.batches(movie_ids, 10_000) for pk in services.lock_movies(batch)]
