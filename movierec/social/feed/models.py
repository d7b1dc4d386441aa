from django.conf import settings
from django.db import models
from django.utils import timezone

from movierec.movies.models import Movie


class EventKind(models.TextChoices):
    RATING = "rating"
    VIEWING = "viewing"
    COMMENT = "comment"


class Event(models.Model):
    """When a member last rated, logged or commented on a film, other than by a file.

    It holds only the time. The feed reads the stars, the day or the text from their own tables,
    so whatever is changed or deleted there is changed or gone in the feed.
    """

    describes_film = True  # An event alone is no reason to keep a film.

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    kind = models.CharField(max_length=7, choices=EventKind)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "movie", "kind"], name="one_event_of_a_kind")
        ]
        indexes = [models.Index(fields=["user", "created_at"], name="events_of_a_member")]

    def __str__(self) -> str:
        return self.kind
