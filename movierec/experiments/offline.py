"""Running experiments on the site's own ratings, as a job."""

from dataclasses import asdict
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from filtering.evaluation.experiments import run_experiments
from filtering.evaluation.figures import Report
from filtering.queries import training_data
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.experiments.kinds import DEFAULT_MAX_RATERS
from movierec.experiments.models import Experiment

STOPPING_TIME = timedelta(minutes=5)


def all_experiments() -> QuerySet[Experiment]:
    """Latest first, without their reports."""
    return Experiment.objects.defer("report").order_by("-pk")


def report_of(experiment: Experiment) -> Report | None:
    return Report.from_json(experiment.report) if experiment.report else None


def experiment_in_hand() -> Experiment | None:
    """The experiment that probably holds the training worker, if there is one.

    A cancelled experiment holds it until the model that it is fitting is done.
    """
    lately = timezone.now() - STOPPING_TIME
    stopping = Q(state=JobState.CANCELLED, started_at__isnull=False, finished_at__gt=lately)
    return all_experiments().filter(Q(state=JobState.RUNNING) | stopping).first()


def start_experiment(
    *, kinds: list[str], model_names: list[str], max_raters: int = DEFAULT_MAX_RATERS
) -> Experiment:
    if Experiment.objects.filter(state__in=UNFINISHED).exists():
        raise ValidationError(_("An experiment is already under way. Wait for it, or cancel it."))
    experiment = Experiment.objects.create(
        kinds=[*dict.fromkeys(kinds)],
        model_names=[*dict.fromkeys(model_names)],
        max_raters=max_raters,
    )
    jobs.start(experiment)
    return experiment


def run(experiment: Experiment, progress: jobs.Progress) -> None:
    progress(gettext_noop("Reading ratings"), 0)
    data = training_data()
    if not len(data.histories.films):
        raise jobs.JobFailed(gettext_noop("There are no ratings yet. Import a data set first."))
    report = run_experiments(
        data,
        experiment.kinds,
        models=experiment.model_names,
        max_raters=experiment.max_raters,
        progress=progress,
    )
    experiment.report = asdict(report)
    experiment.save(update_fields=["report"])
