from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that a browser has sent, with the response to give if it is sent again."""

    key = models.CharField(max_length=64, primary_key=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Null while the view is running. A response can hold a secret such as a new API token, so it
    # is encrypted with a key that only the form's own contents can produce.
    response = models.TextField(null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return self.key
