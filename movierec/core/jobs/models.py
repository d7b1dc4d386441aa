from datetime import timedelta
from typing import ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class JobState(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = [JobState.QUEUED, JobState.RUNNING]


class Job(models.Model):
    """A piece of background work. If its worker dies it is run again, so make it repeatable."""

    # The Celery task that performs this kind of job, given its id, and the queue that it runs on.
    task: ClassVar[str]
    queue: ClassVar[str] = "jobs"
    # How long a sweep leaves a job that failed or was cancelled before it tries again.
    retry_after: ClassVar[timedelta] = timedelta(minutes=10)

    state = models.CharField(max_length=9, choices=JobState, default=JobState.QUEUED, db_index=True)
    stage = models.CharField(max_length=100, blank=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    # The last sign of life: when it was sent to a worker, or when that worker last reported.
    heartbeat_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED

    @property
    def backing_off(self) -> bool:
        """Whether it failed or was cancelled less than `retry_after` ago."""
        if self.state == JobState.DONE or not self.finished_at:
            return False
        return timezone.now() - self.finished_at < self.retry_after

    @property
    def percent(self) -> int:
        return round(100 * self.progress)
