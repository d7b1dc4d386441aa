from dataclasses import asdict

from django.utils import timezone

from filtering.evaluation.figures import EvaluationReport
from filtering.training.runs import live_run
from movierec.experiments.models import ABTest, Experiment
from tests.guards.rules import ADMINS, Url


def furnish(world):
    report = asdict(EvaluationReport(raters=0, films=0, ratings=0))
    world.experiment = Experiment.objects.create(kinds=["next"], state="done", report=report)
    run = live_run()
    world.abtest = ABTest.objects.create(control=run, challenger=run, ended_at=timezone.now())


URLS = {
    "manage_experiments": Url(GET=ADMINS, POST=ADMINS),
    "manage_research": Url(GET=ADMINS),
    "manage_experiment": Url("experiment", GET=ADMINS),
    "manage_experiment_csv": Url("experiment", GET=ADMINS),
    "manage_experiment_cancel": Url("experiment", POST=ADMINS),
    "manage_abtests": Url(GET=ADMINS),
    "manage_abtest_start": Url(POST=ADMINS),
    "manage_abtest_train": Url(POST=ADMINS),
    "manage_abtest_end": Url("abtest", POST=ADMINS),
    "api:experiments": Url(GET=ADMINS, POST=ADMINS),
    "api:experiment": Url("experiment", GET=ADMINS),
    "api:experiment_csv": Url("experiment", GET=ADMINS),
    "api:experiment_cancel": Url("experiment", POST=ADMINS),
    "api:abtests": Url(GET=ADMINS, POST=ADMINS),
    "api:abtest_end": Url("abtest", POST=ADMINS),
}
