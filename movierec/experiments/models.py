from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from filtering.models import Role, TrainingRun
from movierec.core.jobs.models import Job
from movierec.experiments.kinds import DEFAULT_MAX_RATERS, Kind
from movierec.movies.models import Movie


class Experiment(Job):
    """Some offline experiments, run together on the site's ratings."""

    task = "movierec.experiments.tasks.run_experiment"
    queue = "training"  # the worker that has the memory for models, and that no member waits on

    kinds = models.JSONField()
    model_names = models.JSONField(default=list)  # empty for each kind's own models
    max_raters = models.PositiveIntegerField(default=DEFAULT_MAX_RATERS)
    report = models.JSONField(null=True)  # a filtering.evaluation.figures.EvaluationReport

    def __str__(self) -> str:
        return ", ".join(str(Kind(kind).label) for kind in self.kinds)


class ABVerdict(models.TextChoices):
    TOO_LITTLE_DATA = "too_little_data", _("Too little data to tell")
    NO_DIFFERENCE = "no_difference", _("No clear difference")
    CONTROL_WINS = "control_wins", _("A does better")
    CHALLENGER_WINS = "challenger_wins", _("B does better")


class ABTest(models.Model):
    """The live model against a challenger. `filtering.queries.in_challenge` splits the members."""

    control = models.ForeignKey(TrainingRun, models.CASCADE, "+")
    challenger = models.ForeignKey(TrainingRun, models.CASCADE, "+")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    promoted = models.BooleanField(default=False)  # it ended with the challenger going live

    results = models.JSONField(null=True)  # as `tallies.summarise` gives them
    tallied_at = models.DateTimeField(null=True)
    final = models.BooleanField(default=False)  # tallied after its end, and its impressions gone

    def __str__(self) -> str:
        return f"{self.control} – {self.challenger}"

    @property
    def verdict(self) -> ABVerdict:
        return ABVerdict(self.results["verdict"]) if self.results else ABVerdict.TOO_LITTLE_DATA

    @property
    def arms(self) -> list[tuple[str, dict[str, Any]]]:
        """Each arm's label and results."""
        labels = {"control": f"A · {self.control}", "challenger": f"B · {self.challenger}"}
        return [(label, self.results[arm]) for arm, label in labels.items() if self.results]


SERVING = Q(control__role=Role.LIVE, challenger__role=Role.CHALLENGER)


class Impression(models.Model):
    """The first time that a member was shown a film during a test."""

    describes_film = True

    test = models.ForeignKey(ABTest, models.CASCADE, "impressions", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+")
    movie = models.ForeignKey(Movie, models.CASCADE, "+")
    shown_at = models.DateTimeField(default=timezone.now)
    taken = models.BooleanField(default=False)  # saved, watched or liked since, as last tallied

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test", "user", "movie"], name="shown_once")]

    def __str__(self) -> str:
        return f"Film {self.movie_id} to member {self.user_id}"
