"""Bringing a data set into the database."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from movierec.catalogue.datasets import identity
from movierec.catalogue.datasets.films import link_films, movie_ids
from movierec.catalogue.datasets.loading import load_ratings
from movierec.catalogue.datasets.models import LONGEST_NAME, Dataset, RemovedDataset
from movierec.catalogue.datasets.raters import place_raters, user_ids
from movierec.catalogue.datasets.spool import Spool
from movierec.catalogue.progress import stage
from movierec.catalogue.readers.movielens import open_release, read_films
from movierec.catalogue.readers.ratings import read_ratings
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.text import tidy
from movierec.core.jobs.services import Progress
from movierec.movies.facts import Facts
from movierec.movies.models import Movie, MovieFeature, MovieWord, Title
from movierec.ratings.models import Rating
from movierec.users.models import User


@dataclass
class Imported:
    dataset: Dataset
    new_films: int
    new_raters: int
    new_ratings: int  # added or changed
    skipped_members: int


def import_release(
    *, path: Path, problems: Problems, progress: Progress, name: str = "", as_members: bool = False
) -> Imported:
    """Import a MovieLens folder or zip.

    Without a `name` it takes that of its folder, or of the loaded data set that it is a copy of.
    """
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        with open_release(path) as release:
            progress(gettext_noop("Reading the films"), 0)
            films = read_films(release, problems)
            read = stage(progress, gettext_noop("Reading the ratings"), 0.05, 0.15)
            with release.table("ratings") as table:
                for ratings in read_ratings(table, films, problems):
                    spool.add(ratings)
                    read(table.text.buffer.tell() / release.files["ratings"].size)
            if not spool.size:
                raise problems.nothing_in(table.name, "ratings")
        name = name or _name_for(release.name, films, spool)
        return _import(
            name=name, films=films, spool=spool, progress=progress, as_members=as_members
        )


def _import(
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
    RemovedDataset.objects.filter(name=dataset.name).delete()
    row = Dataset.objects.filter(pk=dataset.pk)
    row.update(imported_at=None)

    new_films = link_films(
        dataset, films, stage(progress, gettext_noop("Adding the films"), 0.15, 0.25)
    )
    progress(gettext_noop("Adding the raters"), 0.25)
    new_raters = place_raters(dataset, spool.raters, as_members=as_members)

    done = stage(progress, gettext_noop("Adding the ratings"), 0.3, 0.95)
    users, movies = user_ids(dataset), movie_ids(dataset)
    _update_statistics()
    loaded = load_ratings(spool, users, movies, done, all_new=new_raters == len(users))
    # The ratings of a film that was merged meanwhile go to the film that took its place.
    while movies != (movies := movie_ids(dataset)):
        loaded.written += load_ratings(spool, users, movies, done, all_new=False).written

    progress(gettext_noop("Counting"), 0.95)
    count = Rating.objects.filter(user__dataset_id__dataset=dataset).count()
    row.update(
        film_count=len(movies),
        rater_count=len(users),
        rating_count=count,
        imported_at=timezone.now(),
    )
    return Imported(row.get(), new_films, new_raters, loaded.written, len(loaded.skipped_members))


def _name_for(own_name: str, films: Mapping[int, Facts], spool: Spool) -> str:
    if not Dataset.objects.filter(name=_fit_name(own_name)).exists():
        for dataset in Dataset.objects.order_by("pk"):
            if identity.same_raters(dataset, spool) and identity.same_films(dataset, films):
                return dataset.name
    return own_name


def _fit_name(name: str) -> str:
    return tidy(name.encode(errors="replace").decode())[:LONGEST_NAME] or "movielens"


def _update_statistics() -> None:
    """Until autovacuum comes by, PostgreSQL's planner would still take these tables for small."""
    if connection.vendor == "postgresql":
        models = [Movie, MovieFeature, MovieWord, Title, User]
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in models)}")
