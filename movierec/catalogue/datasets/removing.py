"""Taking a data set out again, without touching what members have done."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop

from movierec.catalogue.datasets.models import Dataset, DatasetFilm, RemovedDataset
from movierec.catalogue.datasets.signals import dataset_removed
from movierec.catalogue.progress import stage
from movierec.core import bulk
from movierec.core.jobs.services import Progress
from movierec.core.sql import ids_in
from movierec.movies import services
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.users.models import User

RATERS_PER_BATCH = 300


def keep_after_removal(*, movie_ids: Sequence[int]) -> None:
    """These films are part of a catalogue too, so they stay when their data sets go."""
    DatasetFilm.objects.filter(movie_id__in=ids_in(movie_ids), brought=True).update(brought=False)


def remove_dataset(*, dataset: Dataset, progress: Progress, keep_films: bool = False) -> None:
    """Delete its raters with their ratings, and those of its films that nothing else needs.

    Raters who were made members stay, with their ratings. If it is cut short, repeat it.
    """
    RemovedDataset.objects.get_or_create(name=dataset.name)
    Dataset.objects.filter(pk=dataset.pk).update(imported_at=None)
    raters = sorted(dataset.raters.filter(user__is_member=False).values_list("user_id", flat=True))
    done = stage(progress, gettext_noop("Removing the ratings"), 0, 0.7)
    for batch in bulk.reported_batches(raters, RATERS_PER_BATCH, done):
        with bulk.batch_transaction():
            # Their locks keep a merge from moving the ratings once they have been counted.
            list(User.objects.filter(pk__in=batch).order_by("pk").select_for_update().values("pk"))
            removed = tallies.count(Rating.objects.filter(user_id__in=batch))
            services.lock_movies(removed.keys())
            Rating.objects.filter(user_id__in=batch).delete()
            User.objects.filter(pk__in=batch).delete()
            tallies.adjust(added={}, removed=removed)
    if not keep_films:
        films = sorted(set(dataset.films.filter(brought=True).values_list("movie_id", flat=True)))
        done = stage(progress, gettext_noop("Removing the films"), 0.7)
        for batch in bulk.reported_batches(films, 1000, done):
            with bulk.batch_transaction():
                dataset.films.filter(movie_id__in=batch).delete()
                services.delete_unused_movies(movie_ids=batch)
    dataset.delete()
    dataset_removed.send(Dataset, loaded_at=dataset.created_at)
