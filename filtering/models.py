import struct
import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from filtering.engine.registry import DEFAULT_MODEL
from movierec.core.jobs.models import UNFINISHED, Job

# Raise it when any model's arrays or tuning change shape. Older models are then trained afresh.
MODEL_FORMAT = 8


class Trigger(models.TextChoices):
    SCHEDULE = "schedule", _("Schedule")
    ADMIN = "admin", _("Admin")
    COMMAND = "command", _("Command")


class Role(models.TextChoices):
    LIVE = "live", _("Live")
    CHALLENGER = "challenger", _("Challenger")  # serves half the members during an A/B test


class TrainingRunQuerySet(models.QuerySet["TrainingRun"]):
    def usable(self) -> "TrainingRunQuerySet":
        """The runs whose model can be made live."""
        return self.filter(manifest__format=MODEL_FORMAT, damaged=False, data_removed=False)


class TrainingRun(Job):
    task = "filtering.tasks.train"
    queue = "training"

    model_name = models.CharField(max_length=40, default=DEFAULT_MODEL)
    trigger = models.CharField(max_length=8, choices=Trigger)
    goes_live = models.BooleanField(default=True)
    may_tune = models.BooleanField(default=True)

    # What it learned from: a `census.Census`, and when that was taken.
    census = models.JSONField(default=dict)
    data_at = models.DateTimeField(null=True)
    # The settings that it used, and the census of the data that they were chosen on.
    tuning = models.JSONField(null=True)
    tuned_on = models.JSONField(null=True)
    seconds = models.JSONField(default=list)  # [stage, seconds] pairs

    # How a second fit did on the ratings from `tested_from` on (Unix seconds), or on a random
    # share where there are no dates. `ndcg_by_rater` allows a paired comparison, and is None until
    # the measurement has finished.
    tested_from = models.BigIntegerField(null=True)
    measure_attempts = models.PositiveSmallIntegerField(default=0)
    ndcg = models.FloatField(null=True)
    coverage = models.FloatField(null=True)
    ndcg_by_rater = models.JSONField(null=True)
    held_back = models.BooleanField(default=False)

    # Names its file in the model store. `manifest` describes that file, until it is pruned.
    key = models.UUIDField(default=uuid.uuid4)
    manifest = models.JSONField(null=True)
    damaged = models.BooleanField(default=False)
    data_removed = models.BooleanField(default=False)  # It learned from a data set that is gone.
    live_at = models.DateTimeField(null=True)  # when it was last made live
    role = models.CharField(max_length=10, choices=Role, null=True, unique=True)  # noqa: DJ001

    # The same in every row, so that the constraint below admits one unfinished run.
    slot = models.BooleanField(default=True)

    objects = TrainingRunQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["slot"], condition=models.Q(state__in=UNFINISHED), name="one_run_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"#{self.pk} {self.model_name}"

    @property
    def usable(self) -> bool:
        return self.manifest is not None and not (
            self.damaged or self.data_removed or self.outdated
        )

    @property
    def outdated(self) -> bool:
        """Whether its model was saved by a version of movierec whose files can't be read now."""
        return self.manifest is not None and self.manifest["format"] != MODEL_FORMAT

    @property
    def stage_seconds(self) -> dict[str, float]:
        return dict(self.seconds)

    @property
    def total_seconds(self) -> float:
        return sum(self.stage_seconds.values())


class StoredList(models.Model):
    """A member's best films. `serving.freshness` says when it is stale."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="stored_list"
    )
    run_id = models.PositiveIntegerField()
    taste_version = models.PositiveIntegerField()
    catalogue_version = models.BigIntegerField(null=True)
    films = models.BinaryField()  # film ids, best first, as little-endian int32
    # By film id, its `Estimate` and `Citation`s. They are worked out when it is first shown.
    details = models.JSONField(default=dict)
    history_use = models.JSONField(null=True)  # a `HistoryUse`

    def __str__(self) -> str:
        return f"List of member {self.user_id}"

    @property
    def movie_ids(self) -> list[int]:
        return list(struct.unpack(f"<{len(self.films) // 4}i", self.films))

    @movie_ids.setter
    def movie_ids(self, ids: list[int]) -> None:
        self.films = struct.pack(f"<{len(ids)}i", *ids)


class Crowd(models.Model):
    """A public set of ratings, distilled. The table has one row at most."""

    name = models.CharField(max_length=100)
    film_count = models.PositiveIntegerField()
    rater_count = models.PositiveIntegerField()
    rating_count = models.PositiveBigIntegerField()
    file = models.BinaryField()  # see `crowd.storage`
    # Whether it knew enough of the catalogue to be used, when that was last looked at.
    used = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class CrowdJob(Job):
    """Downloading and distilling a release, at an admin's request. Only the latest is kept."""

    task = "filtering.tasks.borrow_crowd"
    queue = "training"  # the worker that has the memory for it

    name = models.CharField(max_length=100)
    slot = models.BooleanField(default=True, unique=True)

    def __str__(self) -> str:
        return f"Crowd {self.name}"
