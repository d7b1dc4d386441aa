from datetime import timedelta

from django.db import models

from movierec.core.jobs.models import Job
from movierec.movies.models import Movie


class PlotVector(models.Model):
    """What the sentence encoder makes of a film's plot, genres and keywords."""

    describes_film = True

    movie = models.OneToOneField(
        Movie, models.CASCADE, primary_key=True, related_name="plot_vector"
    )
    vector = models.BinaryField()  # see `encoder.as_int8`
    digest = models.BigIntegerField()  # of the text that was encoded

    def __str__(self) -> str:
        return f"Plot of film {self.movie_id}"


class Encoding(Job):
    """A pass over the new and changed films. Its one row exists once an admin has asked for it."""

    task = "movierec.catalogue.encoding.tasks.encode"
    retry_after = timedelta(hours=6)

    slot = models.BooleanField(default=True, unique=True)
    catalogue_version = models.BigIntegerField(null=True)  # as the last finished pass began

    def __str__(self) -> str:
        return "Encoding of plots"
