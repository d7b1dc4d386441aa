"""Celery tasks. Each imports its work when it runs, which keeps NumPy out of start-up."""

from movierec.celery import app
from movierec.core.jobs.services import perform
from movierec.experiments.models import ABTest, Experiment


@app.task
def run_experiment(experiment_id: int) -> None:
    from movierec.experiments import offline

    perform(Experiment, experiment_id, offline.run)


@app.task
def sweep() -> None:
    if ABTest.objects.filter(final=False).exists():
        from movierec.experiments import abtests

        abtests.tally_due_tests()
