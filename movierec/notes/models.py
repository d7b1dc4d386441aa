from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.movies.models import Movie
from movierec.users.models import new_key


class Subscription(models.Model):
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    by_mail = models.BooleanField(default=False)
    feed_key = models.CharField(max_length=32, unique=True, default=new_key)
    # A forwarded e-mail gives this away, so it opens nothing but the way out.
    leaving_key = models.CharField(max_length=32, unique=True, default=new_key)
    origin = models.TextField()  # where the member reached the site, if MOVIEREC_URL is not set
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.user_id)


class Note(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "notes")
    created_at = models.DateTimeField(default=timezone.now)
    mailed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.created_at)


class Topic(models.TextChoices):
    """In the order of a note."""

    PICKS = "picks", _("Picks for you")
    LIBRARY = "library", _("From your watchlist, in our library")
    CINEMA = "cinema", _("From your watchlist, in cinemas")
    FRIENDS = "friends", _("Your friends loved")


class Mention(models.Model):
    note = models.ForeignKey(Note, models.CASCADE, "mentions")
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    topic = models.CharField(max_length=7, choices=Topic)

    def __str__(self) -> str:
        return f"{self.topic}: {self.movie_id}"
