import signal
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from filtering.models import TrainingRun
from movierec.core.jobs import services as jobs
from movierec.users.models import AccountDeletion


@pytest.fixture
def job(db):
    return TrainingRun.objects.create(trigger="admin", model_name="popular")


def outcome(job, work):
    jobs.perform(TrainingRun, job.pk, work)
    job.refresh_from_db()
    return job.state, job.error


def fall_silent(**fields):
    TrainingRun.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1), **fields)


def test_a_refusal_is_shown_and_a_crash_is_not(job):
    def refuse(job, progress):
        raise jobs.JobFailed("Too large.")

    def crash(job, progress):
        raise KeyError("internal")

    assert outcome(job, refuse) == ("failed", "Too large.")
    TrainingRun.objects.update(state="queued")
    assert outcome(job, crash) == ("failed", "Something went wrong. The log has details.")


def test_a_cancelled_job_stops_at_its_next_report(job):
    reached = []

    def cancel_halfway(job, progress):
        jobs.cancel(job)
        progress("Next", 0.5)
        reached.append(True)

    assert outcome(job, cancel_halfway) == ("cancelled", "")
    assert not reached


def test_a_worker_that_was_given_up_on_cannot_finish_the_job(job):
    def be_replaced(job, progress):
        TrainingRun.objects.update(attempts=2)

    assert outcome(job, be_replaced) == ("running", "")


@pytest.mark.parametrize("state", ["queued", "running"])
def test_a_silent_job_is_run_again(job, work, state):
    jobs.revive_silent_jobs()
    work()
    assert TrainingRun.objects.get().state == "queued"
    fall_silent(state=state)
    jobs.revive_silent_jobs()
    work()
    assert TrainingRun.objects.get().state == "done"


def test_a_job_that_keeps_killing_its_worker_fails(job):
    fall_silent(state="running", attempts=jobs.MAX_ATTEMPTS)
    jobs.revive_silent_jobs()
    assert TrainingRun.objects.get().state == "failed"


@pytest.mark.django_db(transaction=True)
def test_a_cancelled_job_that_never_reports_is_interrupted(monkeypatch):
    def work(job, progress):
        jobs.cancel(job)
        for _ in range(3000):
            time.sleep(0.01)
        pytest.fail("It ran to its end.")

    monkeypatch.setattr(jobs, "CANCEL_CHECK_SECONDS", 0.02)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        jobs.perform(AccountDeletion, AccountDeletion.objects.create(account_id=0).pk, work)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert AccountDeletion.objects.get().state == "cancelled"
