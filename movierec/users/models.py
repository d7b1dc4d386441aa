from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """A member, or one of a data set's raters, who is only training data."""

    is_member = models.BooleanField(default=True)
    # Grows with every change to what this person's list depends on.
    taste_version = models.PositiveIntegerField(default=0)
    ratings_public = models.BooleanField(default=False)


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
