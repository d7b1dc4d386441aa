"""Each film's rating count, mean and histogram, kept on its row so that pages never count.

Others see these figures, and every order that rests on them. On a small site a count of one is a
name, so private ratings stay out until a film has too many of them to give anyone away.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db.models import Count, QuerySet

from movierec.core import bulk
from movierec.movies.models import Movie
from movierec.movies.services import lock_movies
from movierec.ratings.models import Rating

FEWEST_SHOWN = 5  # for a mean and a histogram
FEWEST_PRIVATE = 50
BATCH = 500

# By film id: how many public ratings it has of 0.5, 1, … 5 stars, and then how many private ones.
Tallies = Mapping[int, Sequence[int]]
EMPTY = [0] * 20
FIELDS = ["tally", "uncounted_ratings", "rating_count", "rating_mean", "histogram"]


def count(ratings: QuerySet[Rating]) -> Tallies:
    found: dict[int, list[int]] = defaultdict(EMPTY.copy)
    rows = ratings.values_list("movie_id", "private", "half_stars").annotate(Count("time"))
    for movie_id, private, half_stars, number in rows:
        found[movie_id][10 * private + half_stars - 1] = number
    return dict(found)


@contextmanager
def tracking(ratings: QuerySet[Rating]) -> Iterator[None]:
    """Account for whatever the block does to these ratings. The caller holds their films' locks."""
    before = count(ratings)
    yield
    adjust(added=count(ratings), removed=before)


def adjust(*, added: Tallies, removed: Tallies) -> None:
    changed = [pk for pk in {*added, *removed} if added.get(pk) != removed.get(pk)]
    sums = {}
    for pk, tally in Movie.objects.with_ids(changed).values_list("pk", "tally") if changed else []:
        parts = zip(tally or EMPTY, added.get(pk, EMPTY), removed.get(pk, EMPTY), strict=True)
        sums[pk] = [had + more - fewer for had, more, fewer in parts]
    _store(sums)


def recount(movie_ids: Iterable[int]) -> None:
    """Count these films' ratings afresh, after a write that went around `tracking`."""
    for ids in bulk.batches(sorted(set(movie_ids)), BATCH):
        with bulk.batch_transaction():
            batch = lock_movies(ids)
            _store({**dict.fromkeys(batch, EMPTY), **count(Rating.objects.filter(movie__in=batch))})


def _store(tallies: Tallies) -> None:
    rows = []
    for movie_id, tally in tallies.items():
        counts, private = list(tally[:10]), tally[10:]
        if sum(private) >= FEWEST_PRIVATE:
            counts = [one + other for one, other in zip(counts, private, strict=True)]
        total = sum(counts)
        stars = sum(number * half / 2 for half, number in enumerate(counts, 1))
        mean, histogram = (stars / total, counts) if total >= FEWEST_SHOWN else (None, [])
        kept = json.dumps(tally if any(tally) else [])
        rows.append((kept, sum(tally) - total, total, mean, json.dumps(histogram), movie_id))
    bulk.update(Movie, FIELDS, rows)
