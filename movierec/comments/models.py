from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.movies.models import Movie


class Comment(models.Model):
    """A comment on a film, a reply to one, or an imported review. Threads are one level deep."""

    movie = models.ForeignKey(Movie, models.CASCADE, "comments", db_index=False)
    # A deleted comment that has replies stays, with no author and no text.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, "comments", null=True, db_index=False
    )
    parent = models.ForeignKey("self", models.CASCADE, "replies", null=True, blank=True)
    text = models.TextField()
    spoiler = models.BooleanField(default=False)
    covered = models.BooleanField(default=False, db_default=False)  # An admin made it a spoiler.
    private = models.BooleanField(default=False)  # Only its author sees it, not even admins.
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["movie", "created_at", "id"], name="comments_of_a_movie"),
            models.Index(fields=["user", "created_at", "id"], name="comments_of_a_member"),
        ]

    def __str__(self) -> str:
        return self.text[:50]

    def get_absolute_url(self) -> str:
        return f"{reverse('comment', args=[self.pk])}#comment-{self.pk}"

    @property
    def deleted(self) -> bool:
        return self.user_id is None


class ReportReason(models.TextChoices):
    SPOILER = "spoiler", _("It spoils the film without warning")
    ABUSE = "abuse", _("It is abusive")
    SPAM = "spam", _("It is spam")
    OTHER = "other", _("Something else")


class Report(models.Model):
    """A member's complaint about a comment. It is deleted once an admin has dealt with it."""

    comment = models.ForeignKey(Comment, models.CASCADE, "reports", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, "reports", null=True)
    reason = models.CharField(max_length=7, choices=ReportReason)
    # The comment as it was reported, since its author can still edit it.
    text = models.TextField(default="", db_default="")
    note = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comment", "user"], name="reported_once")]

    def __str__(self) -> str:
        return self.reason
