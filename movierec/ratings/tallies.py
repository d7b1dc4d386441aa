"""Each film's rating count, mean and histogram, kept on its row so that pages never count."""

import json
from collections.abc import Iterable, Mapping

from django.db.models import Count

from movierec.core import bulk
from movierec.movies.models import Movie
from movierec.movies.services import lock_movies
from movierec.ratings.models import Rating

FEWEST_SHOWN = 5
BATCH = 500

FIELDS = ["rating_count", "rating_mean", "histogram"]


def shift(changes: Mapping[int, tuple[int | None, int | None]]) -> None:
    """Move one rating of each film, already written, from old to new half stars.

    None stands for no rating. The caller holds the films' locks.
    """
    histograms = dict(Movie.objects.filter(pk__in=changes).values_list("pk", "histogram"))
    shown = {movie_id: counts for movie_id, counts in histograms.items() if counts}
    for movie_id, counts in shown.items():
        for half_stars, step in zip(changes[movie_id], (-1, 1), strict=True):
            if half_stars:
                counts[half_stars - 1] += step
    store(shown)
    recount(histograms.keys() - shown.keys())


def recount(movie_ids: Iterable[int]) -> None:
    """Count these films' ratings afresh, after a write that went around `services`."""
    for ids in bulk.batches(sorted(set(movie_ids)), BATCH):
        with bulk.batch_transaction():
            batch = lock_movies(ids)
            histograms = {movie_id: [0] * 10 for movie_id in batch}
            ratings = Rating.objects.filter(movie_id__in=batch)
            for movie_id, half_stars, count in ratings.values_list(
                "movie_id", "half_stars"
            ).annotate(Count("time")):
                histograms[movie_id][half_stars - 1] = count
            store(histograms)


def store(histograms: dict[int, list[int]]) -> None:
    """Write the tallies that follow from each film's whole histogram."""
    rows = []
    for movie_id, counts in histograms.items():
        total = sum(counts)
        stars = sum(count * half / 2 for half, count in enumerate(counts, 1))
        shown = total >= FEWEST_SHOWN
        mean = stars / total if shown else None
        rows.append((total, mean, json.dumps(counts if shown else []), movie_id))
    bulk.update(Movie, FIELDS, rows)
