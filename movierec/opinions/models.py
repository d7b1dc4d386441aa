from django.db import models
from django.utils.translation import gettext_lazy as _

from movierec.comments.models import Comment
from movierec.core.jobs.models import UNFINISHED, Job

STRONG_PRAISE, STRONG_COMPLAINT = 0.5, -1.0  # as scores


class Tone(models.TextChoices):
    POSITIVE = "positive", _("Positive")
    NEGATIVE = "negative", _("Negative")


class CommentOpinion(models.Model):
    """What the model read in a comment. An edit blanks it, and the comment is read again."""

    comment = models.OneToOneField(
        Comment, models.CASCADE, primary_key=True, related_name="opinion"
    )
    # Empty unless the model is nearly sure, and the author hasn't denied it.
    tone = models.CharField(max_length=8, choices=Tone, blank=True)
    score = models.FloatField(default=0)
    retells_plot = models.BooleanField(default=False)
    # Where in the comment its clearest sentence stands. No text is copied here, so none can
    # outlive the comment.
    quote_start = models.PositiveIntegerField(default=0)
    quote_end = models.PositiveIntegerField(default=0)
    quote_strength = models.FloatField(default=0)
    # Which model read it, as `queries.model_name` gives it. It is empty after an edit.
    read_by = models.CharField(max_length=30, db_index=True)
    # The author has said no to the tone with its suggested stars, or to covering the plot.
    stars_declined = models.BooleanField(default=False)
    cover_declined = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.tone

    @property
    def tone_if_read(self) -> str | None:
        return self.tone if self.read_by else None

    @property
    def quote(self) -> str:
        return self.comment.text[self.quote_start : self.quote_end]

    @property
    def suggested_stars(self) -> float | None:
        if self.tone == Tone.POSITIVE:
            return 4.5 if self.score >= STRONG_PRAISE else 4
        if self.tone == Tone.NEGATIVE:
            return 1.5 if self.score <= STRONG_COMPLAINT else 2
        return None


class CommentReading(Job):
    """A pass over the comments that the live model has not read. Only the latest is kept."""

    task = "movierec.opinions.tasks.read_comments"

    # The same in every row, so that there is never more than one.
    slot = models.BooleanField(default=True, unique=True)

    def __str__(self) -> str:
        return f"Reading {self.pk}"


class Adaptation(Job):
    """An attempt to fit the model to this site's public comments. Only the latest is kept."""

    task = "movierec.opinions.tasks.adapt"
    queue = "training"

    comments = models.PositiveIntegerField()  # how many public ones there were
    base = models.CharField(max_length=20)  # the name of the built-in model that it starts from
    auc_before = models.FloatField(null=True)
    auc_after = models.FloatField(null=True)
    weights = models.BinaryField(null=True)  # an .npz file, if it did better than the built-in

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["base"], condition=models.Q(state__in=UNFINISHED), name="one_adaptation"
            )
        ]

    def __str__(self) -> str:
        return f"Adaptation {self.pk}"
