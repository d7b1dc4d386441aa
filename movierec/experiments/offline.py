"""Running experiments on the site's own ratings, as a job."""

from dataclasses import asdict

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from filtering.evaluation.experiments import run_experiments
from filtering.evaluation.figures import EvaluationReport
from filtering.queries import training_data
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.experiments.kinds import DEFAULT_MAX_RATERS
from movierec.experiments.models import Experiment


def all_experiments() -> QuerySet[Experiment]:
    """Latest first, without their reports."""
    return Experiment.objects.defer("report").order_by("-pk")


def report_of(experiment: Experiment) -> EvaluationReport | None:
    return EvaluationReport.from_json(experiment.report) if experiment.report else None


def running_experiment() -> Experiment | None:
    return all_experiments().filter(state=JobState.RUNNING).first()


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
