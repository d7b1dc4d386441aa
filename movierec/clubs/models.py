from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from movierec.movies.models import Movie
from movierec.users.models import SecretLink


class Club(models.Model):
    name = models.CharField(max_length=80)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.pk])


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, "memberships", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "memberships")
    is_host = models.BooleanField(default=False)  # The host invites, removes and renames.
    present = models.BooleanField(default=True)  # Whether they are here tonight.
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="joined_once"),
            models.UniqueConstraint(
                fields=["club"], condition=models.Q(is_host=True), name="one_host_a_club"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.club}"


class ClubInvitation(SecretLink):
    """A link that lets any number of members join."""

    club = models.ForeignKey(Club, models.CASCADE, "invitations")

    def __str__(self) -> str:
        return str(self.club)

    def get_absolute_url(self) -> str:
        return reverse("club_join", args=[self.key])


class Candidate(models.Model):
    """A film on a club's shortlist. Each member may vote for as many as they would watch."""

    club = models.ForeignKey(Club, models.CASCADE, "shortlist", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    voters = models.ManyToManyField(Membership, related_name="votes")
    # A film that is taken off keeps its votes until the next night, so that it can be put back.
    removed = models.BooleanField(db_default=False, default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "movie"], name="shortlisted_once")]

    def __str__(self) -> str:
        return str(self.movie)


class Night(models.Model):
    """A night whose vote is closed: the film that the club chose, and who was there."""

    club = models.ForeignKey(Club, models.CASCADE, "nights")
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    attendees = models.ManyToManyField(Membership, related_name="nights")
    closed_at = models.DateTimeField(default=timezone.now)
    # True until the club starts its next night. Until then, the vote can be reopened.
    current = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["club"], condition=models.Q(current=True), name="one_current_night"
            )
        ]

    def __str__(self) -> str:
        return str(self.movie)
