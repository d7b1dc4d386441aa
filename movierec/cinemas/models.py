from __future__ import annotations

from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import Job
from movierec.movies.facts import LONGEST_TITLE
from movierec.movies.models import Movie

LONGEST_NAME = 100
LONGEST_ADDRESS = 1000


class Cinema(Job):
    """A cinema or a film society. As a job, it is the latest reading of its calendar."""

    task = "movierec.cinemas.tasks.read_programme"
    retry_after = timedelta(hours=3)

    name = models.CharField(_("Name"), max_length=LONGEST_NAME, unique=True)
    address = models.CharField(max_length=LONGEST_ADDRESS, blank=True)
    # An uploaded calendar, in place of an address. It is kept, so that its repeats roll on.
    calendar = models.TextField(blank=True)
    latitude = models.FloatField()
    longitude = models.FloatField()
    read_at = models.DateTimeField(default=timezone.now)  # when it last gave a programme

    def __str__(self) -> str:
        return self.name


class ScreeningQuerySet(models.QuerySet["Screening"]):
    def coming(self) -> ScreeningQuerySet:
        now = timezone.now()
        today = models.Q(has_time=False, starts_at__gt=now - timedelta(days=1))
        return self.filter(models.Q(starts_at__gt=now) | today)


class Screening(models.Model):
    cinema = models.ForeignKey(Cinema, models.CASCADE, "screenings")
    title = models.CharField(max_length=LONGEST_TITLE)  # as the cinema bills it
    movie = models.ForeignKey(Movie, models.SET_NULL, "screenings", null=True)
    starts_at = models.DateTimeField(db_index=True)
    has_time = models.BooleanField(default=True)  # If not, it starts at that day's midnight.
    url = models.CharField(max_length=LONGEST_ADDRESS, blank=True)

    objects = ScreeningQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title
