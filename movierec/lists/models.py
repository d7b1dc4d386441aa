from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.movies.models import Movie

LONGEST_NAME = 200
LONGEST_DESCRIPTION = 10_000
LONGEST_NOTE = 10_000


class Visibility(models.TextChoices):
    PRIVATE = "private", _("Only me")
    FOLLOWERS = "followers", _("My followers")
    EVERYONE = "everyone", _("Everyone")


class NamedList(models.Model):
    """A named list of films that a member made."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "lists", db_index=False)
    name = models.CharField(_("Name"), max_length=LONGEST_NAME)
    description = models.TextField(_("Description"), blank=True, max_length=LONGEST_DESCRIPTION)
    arranged = models.BooleanField(default=False, editable=False)  # Its owner has moved a film.
    ordered = models.BooleanField(_("Number the films"), default=False)
    visibility = models.CharField(
        _("Who can see it"), max_length=9, choices=Visibility, default=Visibility.PRIVATE
    )
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["user", "updated_at"], name="lists_of_a_member")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("list", args=[self.pk])


class ListEntry(models.Model):
    """A film on a list."""

    movie_list = models.ForeignKey(NamedList, models.CASCADE, "entries", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "list_entries")
    # Positions only give the order, and may have gaps and ties.
    position = models.IntegerField()
    note = models.TextField(_("Note"), blank=True, max_length=LONGEST_NOTE)
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["position", "pk"]
        verbose_name_plural = "list entries"
        constraints = [
            models.UniqueConstraint(fields=["movie_list", "movie"], name="once_on_a_list")
        ]

    def __str__(self) -> str:
        return str(self.movie)
