from __future__ import annotations

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class FeatureKind(models.TextChoices):
    GENRE = "genre", _("Genre")
    DIRECTOR = "director", _("Director")
    CAST = "cast", _("Cast")
    KEYWORD = "keyword", _("Keyword")
    DECADE = "decade", _("Decade")
    COUNTRY = "country", _("Country")
    WORD = "word", _("Plot word")  # for the model only, never shown


class Feature(models.Model):
    kind = models.CharField(max_length=10, choices=FeatureKind)
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="one_feature_a_name")]

    def __str__(self) -> str:
        return self.name


class MovieQuerySet(models.QuerySet["Movie"]):
    def listed(self) -> MovieQuerySet:
        return self.filter(listed=True)

    def visible_to(self, user: AbstractBaseUser | AnonymousUser) -> MovieQuerySet:
        """The listed films, and the unlisted ones that this member brought. Admins see all."""
        if not user.is_authenticated:
            return self.listed()
        if getattr(user, "is_staff", False):
            return self
        brought = Movie.brought_by.through.objects.filter(user_id=user.pk).values("movie_id")
        return self.filter(models.Q(listed=True) | models.Q(pk__in=brought))


class Movie(models.Model):
    title = models.CharField(max_length=300)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    runtime = models.PositiveSmallIntegerField(null=True, blank=True, help_text=_("In minutes"))
    plot = models.TextField(blank=True)
    imdb_id = models.PositiveIntegerField(null=True, blank=True, db_index=True)
    tmdb_id = models.PositiveIntegerField(null=True, blank=True, db_index=True)
    features = models.ManyToManyField(Feature, through="MovieFeature", related_name="movies")
    # The names of its genre features again, so that a grid of films takes one query.
    genres = models.JSONField(default=list, editable=False)

    # A film that came with a member's import shows only to those who brought it, and stays out
    # of the model, until it is confirmed.
    listed = models.BooleanField(default=True)
    brought_by = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+", editable=False)

    # Kept by `ratings.tallies`. Mean and histogram are empty below five ratings, where they
    # would give away what one person thought.
    rating_count = models.PositiveIntegerField(default=0, editable=False)
    rating_mean = models.FloatField(null=True, editable=False)
    histogram = models.JSONField(default=list, editable=False)  # counts of 0.5, 1, … 5 stars
    # The mean pulled towards the middle by how few ratings back it, for "best first".
    esteem = models.FloatField(default=0, editable=False)

    added_at = models.DateTimeField(default=timezone.now, editable=False)
    # When anything that the model reads last changed: features, year, runtime or listing.
    changed_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)

    objects = MovieQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        return reverse("movie", args=[self.pk])


class MovieFeature(models.Model):
    movie = models.ForeignKey(Movie, models.CASCADE, db_index=False)
    feature = models.ForeignKey(Feature, models.CASCADE)
    position = models.PositiveSmallIntegerField(default=0)  # billing order within its kind

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["movie", "feature"], name="a_feature_once_a_movie")
        ]

    def __str__(self) -> str:
        return f"{self.movie_id}: {self.feature_id}"
