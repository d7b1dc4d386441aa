"""Bringing a data set into the database."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import connection
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from movierec.core import bulk
from movierec.core.files.text import tidy
from movierec.core.jobs.services import Progress
from movierec.datasets import identity
from movierec.datasets.films import movie_ids, place_films
from movierec.datasets.loading import Loaded, load_ratings
from movierec.datasets.models import LONGEST_NAME, Dataset
from movierec.datasets.raters import place_raters, user_ids
from movierec.datasets.spool import Spool
from movierec.movies.facts import Facts
from movierec.movies.models import Movie, MovieFeature, MovieWord, Title
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.readers.movielens import open_release, read_films
from movierec.readers.ratings import read_ratings
from movierec.readers.rows import Problems
from movierec.users.models import User

Tally = tuple[int, list[int]]  # a film's rating count and histogram


@dataclass
class Imported:
    dataset: Dataset
    new_films: int
    new_raters: int
    new_ratings: int  # added or changed


def import_release(
    *, path: Path, problems: Problems, progress: Progress, name: str = "", as_members: bool = False
) -> Imported:
    """Import a MovieLens folder or zip.

    Without a `name` it takes that of its folder, or of the loaded data set that it is a copy of.
    """
    with new_spool() as spool:
        with open_release(path) as release:
            progress(gettext_noop("Reading the films"), 0)
            films = read_films(release, problems)
            read = _stage(progress, gettext_noop("Reading the ratings"), 0.05, 0.15)
            with release.table("ratings") as table:
                for ratings in read_ratings(table, films, problems):
                    spool.add(ratings)
                    read(table.text.buffer.tell() / release.files["ratings"].size)
            if not spool.size:
                raise problems.nothing_in(table.name, "ratings")
        name = name or _name_for(release.name, films, spool)
        return import_spooled(
            name=name, films=films, spool=spool, progress=progress, as_members=as_members
        )


@contextmanager
def new_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)


def import_spooled(
    *, name: str, films: Mapping[int, Facts], spool: Spool, progress: Progress, as_members: bool
) -> Imported:
    """Add what the data set of this name lacks. If it is cut short, repeating it finishes it."""
    dataset, created = Dataset.objects.get_or_create(name=_fit_name(name))
    if not created and not identity.same_films(dataset, films):
        message = _(
            "A data set named %(name)s is loaded already, and its ids stand for other films. "
            "Give this one another name with --name."
        )
        raise ValidationError(message % {"name": dataset.name})
    resumed = not created and dataset.imported_at is None
    row = Dataset.objects.filter(pk=dataset.pk)
    row.update(imported_at=None)

    new_films = place_films(
        dataset, films, _stage(progress, gettext_noop("Adding the films"), 0.15, 0.25)
    )
    progress(gettext_noop("Adding the raters"), 0.25)
    new_raters = place_raters(dataset, spool.raters, as_members=as_members)

    done = _stage(progress, gettext_noop("Adding the ratings"), 0.3, 0.95)
    before = _tallies()
    users, movies = user_ids(dataset), movie_ids(dataset)
    loaded = load_ratings(spool, users, movies, done, all_new=new_raters == len(users))
    # The database doesn't check a rating's keys, and films may have been merged or accounts
    # closed in the meantime.
    while _drop_strays(users, movies):
        resumed = True
        users, movies = user_ids(dataset), movie_ids(dataset)
        load_ratings(spool, users, movies, done, all_new=False)

    progress(gettext_noop("Counting"), 0.95)
    if resumed:
        loaded = Loaded(loaded.written, set(users.values()), set(movies.values()))
    _settle(loaded, before)
    if loaded.histograms is None:
        count = Rating.objects.filter(user__dataset_id__dataset=dataset).count()
    else:
        count = loaded.written
    row.update(
        film_count=len(movies),
        rater_count=len(users),
        rating_count=count,
        imported_at=timezone.now(),
    )
    return Imported(row.get(), new_films, new_raters, loaded.written)


def _name_for(own_name: str, films: Mapping[int, Facts], spool: Spool) -> str:
    if not Dataset.objects.filter(name=_fit_name(own_name)).exists():
        for dataset in Dataset.objects.order_by("pk"):
            if identity.same_raters(dataset, spool) and identity.same_films(dataset, films):
                return dataset.name
    return own_name


def _fit_name(name: str) -> str:
    return tidy(name.encode(errors="replace").decode())[:LONGEST_NAME] or "movielens"


def _stage(progress: Progress, stage: str, start: float, end: float) -> Callable[[float], None]:
    return lambda share: progress(stage, start + (end - start) * share)


def _tallies(**where: object) -> dict[int, Tally]:
    rated = Movie.objects.filter(rating_count__gt=0, **where)
    return {
        pk: (n, counts) for pk, n, counts in rated.values_list("pk", "rating_count", "histogram")
    }


def _drop_strays(users: Mapping[int, int], movies: Mapping[int, int]) -> bool:
    gone_users = set(users.values()).difference(User.objects.values_list("pk", flat=True))
    gone_movies = set(movies.values()).difference(Movie.objects.values_list("pk", flat=True))
    for column, gone in [("user_id", gone_users), ("movie_id", gone_movies)]:
        for pk in gone:
            Rating.objects.filter(**{column: pk}).delete()
    return bool(gone_users or gone_movies)


def _settle(loaded: Loaded, before: Mapping[int, Tally]) -> None:
    """Bring films' tallies and raters' taste versions up to date."""
    if connection.vendor == "postgresql" and loaded.written:
        # Until autovacuum comes by, the planner would still take these tables for small.
        models = [Movie, MovieFeature, MovieWord, Title, User]
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in models)}")
    to_count = set(loaded.movies)
    added = loaded.histograms or {}
    for batch in bulk.batches(sorted(added), 10_000):
        with bulk.batch_transaction():
            locked = tallies.lock_movies(batch)
            now = _tallies(pk__range=(batch[0], batch[-1]))
            sums = {}
            for pk in locked:
                count, histogram = before.get(pk, (0, [0] * 10))
                # Adding is far quicker than counting, but takes a whole histogram that no
                # member has changed since the load began.
                if histogram and now.get(pk, (0, histogram)) == (count, histogram):
                    sums[pk] = [a + b for a, b in zip(histogram, added[pk], strict=True)]
            tallies.store(sums)
        to_count -= sums.keys()
    tallies.recount(to_count)
    for batch in bulk.batches(sorted(loaded.users), 10_000):
        with bulk.batch_transaction():
            User.objects.filter(pk__in=batch).update(taste_version=F("taste_version") + 1)
