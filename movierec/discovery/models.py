from django.conf import settings
from django.db import models
from django.urls import reverse

from filtering.collections.wording import CollectionName
from movierec.core.jobs.models import Job
from movierec.movies.models import Movie


class CollectionBuild(Job):
    """The job that rebuilds the collections and the picker's panel after a training run."""

    task = "movierec.discovery.tasks.build_collections"

    run_id = models.PositiveIntegerField(unique=True)
    panel = models.BinaryField(null=True)  # A `RaterPanel`, if the site has enough ratings.

    def __str__(self) -> str:
        return f"Collections after run {self.run_id}"


class Collection(models.Model):
    """Films that all fit one name, such as "Crime dramas of the 1970s".

    Its id is that of its first film, and the id of any of its films leads to it. So a link
    outlives a rebuild: it finds whichever collection holds that film by then.
    """

    id = models.PositiveIntegerField(primary_key=True)
    position = models.PositiveSmallIntegerField()
    name_parts = models.JSONField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])

    @property
    def name(self) -> str:
        return str(CollectionName(**self.name_parts))


class CollectionFilm(models.Model):
    describes_film = True

    movie = models.OneToOneField(Movie, models.CASCADE, primary_key=True, related_name="collected")
    collection = models.ForeignKey(Collection, models.CASCADE, "films")
    rank = models.PositiveSmallIntegerField(db_index=True)  # From 0, the most typical first.

    def __str__(self) -> str:
        return f"{self.movie_id} in {self.collection_id}"


class StoredShelves(models.Model):
    """The ids of the films on a member's home page, below their top picks."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    freshness_key = models.CharField(max_length=64)  # See `filtering.queries.freshness_key`.
    shelves = models.JSONField()  # A list of `shelves.ShelfIds`.

    def __str__(self) -> str:
        return f"Shelves of member {self.user_id}"


class Answer(models.Model):
    """A film that a member has answered in the picker, with what Undo needs to know."""

    describes_film = True  # An answer alone is no reason to keep a film.

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    current = models.BooleanField(default=True)  # False once its round is over.

    # The rating that the answer gave, if it gave one.
    half_stars = models.PositiveSmallIntegerField(null=True)
    time = models.BigIntegerField(null=True)
    # The rating that it replaced, if there was one.
    previous_half_stars = models.PositiveSmallIntegerField(null=True)
    previous_time = models.BigIntegerField(null=True)
    previous_date_only = models.BooleanField(default=False)
    was_on_watchlist = models.BooleanField(default=False)  # A first rating takes a film off it.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "movie"], name="one_answer_a_film")]

    def __str__(self) -> str:
        return f"{self.user_id}: {self.movie_id}"
