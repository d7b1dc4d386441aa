from django.conf import settings
from django.db import models
from django.urls import reverse

from movierec.core.jobs.models import Job
from movierec.discovery.wording import Name
from movierec.movies.models import Movie


class Survey(Job):
    """The look at a sample of the ratings that follows a training. It makes the collections."""

    task = "movierec.discovery.tasks.survey"

    run_id = models.PositiveIntegerField(unique=True)  # of the training that it follows
    panel = models.BinaryField(null=True)  # the picker's, once done

    def __str__(self) -> str:
        return f"Survey after run {self.run_id}"


class Collection(models.Model):
    """Films that the same people like.

    It goes by the id of its first film, and the id of any of its films leads to it. So a link
    outlives a rebuild: it finds whichever collection holds that film by then.
    """

    id = models.PositiveIntegerField(primary_key=True)
    position = models.PositiveSmallIntegerField()
    size = models.PositiveSmallIntegerField()
    name_parts = models.JSONField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collection", args=[self.pk])

    @property
    def name(self) -> str:
        return str(Name(**self.name_parts))


class Collected(models.Model):
    describes_film = True

    movie = models.OneToOneField(Movie, models.CASCADE, primary_key=True, related_name="collected")
    collection = models.ForeignKey(Collection, models.CASCADE, "films")
    rank = models.PositiveSmallIntegerField(db_index=True)  # from 0, most representative first

    def __str__(self) -> str:
        return f"{self.movie_id} in {self.collection_id}"


class Answer(models.Model):
    """A film that a member has answered in the picker. If they have seen it, it has a rating."""

    describes_film = True  # not worth keeping a film for

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    current = models.BooleanField(default=True)  # False once its round is over

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "movie"], name="one_answer_a_film")]

    def __str__(self) -> str:
        return f"{self.user_id}: {self.movie_id}"


class Memo(models.Model):
    """Something slow that was worked out for a member. See `memos.remembered`."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    name = models.CharField(max_length=20)
    basis = models.CharField(max_length=64)
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_memo_a_name")]

    def __str__(self) -> str:
        return self.name
