from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import UNFINISHED, Job
from movierec.movies.models import Movie

SAMPLE = "sample"
LONGEST_NAME = 60


class Dataset(models.Model):
    """A set of films and ratings from elsewhere, such as a MovieLens release."""

    name = models.CharField(max_length=LONGEST_NAME, unique=True)
    film_count = models.PositiveIntegerField(default=0)
    rater_count = models.PositiveIntegerField(default=0)
    rating_count = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    imported_at = models.DateTimeField(null=True, blank=True)  # empty until an import finishes

    def __str__(self) -> str:
        return self.name

    @property
    def is_sample(self) -> bool:
        return self.name == SAMPLE


class RemovedDataset(models.Model):
    """A data set that an admin removed, so that nothing loads it again unasked."""

    name = models.CharField(max_length=LONGEST_NAME, primary_key=True)

    def __str__(self) -> str:
        return self.name


class DatasetFilm(models.Model):
    """A data set's own id for a film. A film has two only after an admin merged duplicates."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, "films", db_index=False)
    source_id = models.BigIntegerField()
    movie = models.ForeignKey(Movie, models.CASCADE, "dataset_ids")
    # Whether data sets alone put the film in the catalogue, so that it can leave with them.
    brought = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "source_id"], name="one_film_an_id")
        ]

    def __str__(self) -> str:
        return str(self.source_id)


class DatasetRater(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, "raters", db_index=False)
    source_id = models.BigIntegerField()
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="dataset_id")
    # The account's taste version after the data set last wrote to it. If a member's version has
    # moved on, they have used the account, and the data set leaves their ratings alone.
    taste_version = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "source_id"], name="one_rater_an_id")
        ]

    def __str__(self) -> str:
        return str(self.source_id)


class DatasetJob(Job):
    """Loading or removing a data set at an admin's request."""

    class Action(models.TextChoices):
        LOAD = "load", _("Load")
        REMOVE = "remove", _("Remove")

    task = "movierec.catalogue.datasets.tasks.run"

    action = models.CharField(max_length=6, choices=Action)
    name = models.CharField(max_length=LONGEST_NAME)
    keep_films = models.BooleanField(default=False)
    # The same in each row, for the constraint to hold on to.
    lane = models.PositiveSmallIntegerField(default=0, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["lane"],
                condition=models.Q(state__in=UNFINISHED),
                name="one_dataset_job_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.name}"
