"""Each film's rating count, mean and histogram, kept on its row so that pages never count."""

from collections.abc import Iterable, Sequence

from django.db import connection, transaction
from django.db.models import Count

from movierec.movies.models import Movie
from movierec.ratings.models import Rating

FEWEST_SHOWN = 5
PRIOR_STARS = 3.0
PRIOR_RATINGS = 20
BATCH = 500

FIELDS = ["rating_count", "rating_mean", "histogram", "esteem"]


def shift(*, movie_id: int, old: int | None, new: int | None) -> None:
    """Move one rating, already written, from `old` to `new` half stars. Needs the film's lock."""
    movie = Movie.objects.only(*FIELDS).get(pk=movie_id)
    if not movie.histogram:
        recount([movie_id])
        return
    counts = list(movie.histogram)
    if old:
        counts[old - 1] -= 1
    if new:
        counts[new - 1] += 1
    store({movie_id: counts})


def recount(movie_ids: Iterable[int]) -> None:
    """Count these films' ratings afresh, after a write that went around `services`."""
    ids = sorted(set(movie_ids))
    for start in range(0, len(ids), BATCH):
        with transaction.atomic():
            batch = lock_movies(ids[start : start + BATCH])
            histograms = {movie_id: [0] * 10 for movie_id in batch}
            ratings = Rating.objects.filter(movie_id__in=batch)
            for movie_id, half_stars, count in ratings.values_list(
                "movie_id", "half_stars"
            ).annotate(Count("time")):
                histograms[movie_id][half_stars - 1] = count
            store(histograms)


def lock_movies(movie_ids: Sequence[int]) -> list[int]:
    """Those of the films that still exist, locked in id order so that writers can't deadlock."""
    movies = Movie.objects.filter(pk__in=movie_ids).order_by("pk")
    return list(movies.select_for_update(no_key=True).values_list("pk", flat=True))


def store(histograms: dict[int, list[int]]) -> None:
    """Write the tallies that follow from each film's whole histogram."""
    field = Movie._meta.get_field("histogram")
    rows = []
    for movie_id, counts in histograms.items():
        total = sum(counts)
        stars = sum(count * half / 2 for half, count in enumerate(counts, 1))
        shown = total >= FEWEST_SHOWN
        mean = stars / total if shown else None
        esteem = (stars + PRIOR_STARS * PRIOR_RATINGS) / (total + PRIOR_RATINGS) if shown else 0
        histogram = field.get_db_prep_save(counts if shown else [], connection)
        rows.append((total, mean, histogram, esteem, movie_id))
    # bulk_update builds a CASE per field and row, which takes seconds for a data set's films.
    assignments = ", ".join(f"{name} = %s" for name in FIELDS)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Movie._meta.db_table} SET {assignments} WHERE id = %s", rows)
