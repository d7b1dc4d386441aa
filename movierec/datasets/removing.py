"""Taking a data set out again, without touching what members have done."""

from django.utils.translation import gettext_noop

from movierec.core import bulk
from movierec.core.jobs.services import Progress
from movierec.datasets.models import Dataset
from movierec.movies import services
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.users.models import User

RATERS_A_TURN = 300


def remove_dataset(*, dataset: Dataset, progress: Progress, keep_films: bool = False) -> None:
    """Delete its raters with their ratings, and those of its films that nothing else needs.

    Raters who were made members stay, with their ratings. If it is cut short, repeat it.
    """
    Dataset.objects.filter(pk=dataset.pk).update(imported_at=None)
    raters = sorted(dataset.raters.filter(user__is_member=False).values_list("user_id", flat=True))
    for count, batch in enumerate(bulk.batches(raters, RATERS_A_TURN)):
        progress(gettext_noop("Removing the ratings"), 0.6 * count * RATERS_A_TURN / len(raters))
        with bulk.batch_transaction():
            Rating.objects.filter(user_id__in=batch).delete()
            User.objects.filter(pk__in=batch).delete()
    progress(gettext_noop("Counting"), 0.6)
    tallies.recount(dataset.films.values_list("movie_id", flat=True))
    if not keep_films:
        films = sorted(set(dataset.films.filter(brought=True).values_list("movie_id", flat=True)))
        for count, batch in enumerate(bulk.batches(films, 1000)):
            progress(gettext_noop("Removing the films"), 0.7 + 0.3 * count * 1000 / len(films))
            with bulk.batch_transaction():
                dataset.films.filter(movie_id__in=batch).delete()
                services.delete_unused_movies(movie_ids=batch)
    dataset.delete()
