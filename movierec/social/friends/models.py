from __future__ import annotations

from django.conf import settings
from django.db import models
from django.utils import timezone

from movierec.movies.models import Movie

LONGEST_NOTE = 280
FEWEST_IN_COMMON = 5  # With fewer films than this, a correlation says too little to show.


class Findable(models.Model):
    """This member has chosen to be found by name."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="findable"
    )

    def __str__(self) -> str:
        return str(self.user_id)


class FollowQuerySet(models.QuerySet["Follow"]):
    def current(self) -> FollowQuerySet:
        """Those between two members of whom neither is suspended."""
        return self.filter(follower__is_active=True, followed__is_active=True)

    def active(self) -> FollowQuerySet:
        """The one rule for whose activity a member may see."""
        allowed = models.Q(approved=True) | models.Q(followed__ratings_public=True)
        return self.current().filter(allowed)

    def approved(self) -> FollowQuerySet:
        """Those that also show the diary and hearts, which public ratings don't publish."""
        return self.current().filter(approved=True)

    def pending(self) -> FollowQuerySet:
        return self.current().filter(approved=False, followed__ratings_public=False)


class Follow(models.Model):
    """One member follows another, or asks to.

    Until it is approved, it is in force only while the followed member's ratings are public.
    """

    follower = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, "following", db_index=False
    )
    followed = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "followers")
    approved = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # How many films both have rated, and the Pearson correlation of those ratings.
    in_common = models.PositiveIntegerField(default=0)
    correlation = models.FloatField(null=True)

    objects = FollowQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["follower", "followed"], name="follows_once"),
            models.CheckConstraint(
                condition=~models.Q(follower=models.F("followed")), name="follows_another"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.follower_id} follows {self.followed_id}"

    @property
    def is_pending(self) -> bool:
        return not (self.approved or self.followed.ratings_public)

    @property
    def films_in_common(self) -> int | None:
        return None if self.is_pending else self.in_common

    @property
    def agreement(self) -> int | None:
        """From 0 for opposite tastes, through 50 for unrelated ones, to 100."""
        if self.is_pending or self.correlation is None or self.in_common < FEWEST_IN_COMMON:
            return None
        return round(50 * (1 + self.correlation))


class Block(models.Model):
    """Neither of the two can find, follow or write to the other. No follow between them is kept."""

    blocker = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "blocks", db_index=False)
    blocked = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="blocks_once")]

    def __str__(self) -> str:
        return f"{self.blocker_id} blocks {self.blocked_id}"


class SentFilm(models.Model):
    """A film that one member has sent to another, with a line of text."""

    sender = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, "sent_films", db_index=False
    )
    recipient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "received_films")
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    text = models.CharField(max_length=LONGEST_NOTE, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)
    # The row stays, so that the sender can neither tell nor send the film again.
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sender", "recipient", "movie"], name="sent_once")
        ]

    def __str__(self) -> str:
        return self.text
