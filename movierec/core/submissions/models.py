from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that a browser has sent, kept for a day so that a repeat can be recognised."""

    key = models.CharField(max_length=64, primary_key=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Where the view redirected to. Null while it runs, and blank if it showed a page instead.
    location = models.TextField(null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return self.key
