"""Starting, reading and ending A/B tests."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from filtering import queries, services
from filtering.models import Role, TrainingRun
from movierec.core.disk import optional_write
from movierec.experiments.models import SERVING, ABTest
from movierec.experiments.tallies import tally, tally_if_quick

# The sweep rests this long for each impression that it last counted: 200 s for a million.
REST = timedelta(microseconds=200)


def all_tests() -> QuerySet[ABTest]:
    """Latest first."""
    tests = ABTest.objects.select_related("control", "challenger").order_by("-pk")
    return tests.defer("control__ndcg_by_rater", "challenger__ndcg_by_rater")


def possible_challengers() -> QuerySet[TrainingRun]:
    return queries.past_runs().usable().filter(role=None)


def start_test(*, challenger: TrainingRun) -> ABTest:
    """Serve half the members from `challenger`, and the rest from the live model as before."""
    _end_overtaken()
    with transaction.atomic():
        services.start_challenge(challenger)  # It holds a lock, so of two at once the second fails.
        if ABTest.objects.filter(ended_at=None).exists():
            raise ValidationError(_("A test is already running. End it first."))
        if (training := queries.unfinished_run()) and training.goes_live and not training.role:
            raise ValidationError(_("A new live model is being trained. Wait for it to finish."))
        control = queries.past_runs().get(role=Role.LIVE)
        test = ABTest.objects.create(control=control, challenger=challenger)
    tally(test)
    return test


def end_test(*, test: ABTest, promote: bool) -> None:
    """Serve everyone from one model again: the challenger if `promote`, or else the control."""
    _end_overtaken()
    with transaction.atomic():
        running = ABTest.objects.filter(pk=test.pk, ended_at=None)
        if not running.update(ended_at=timezone.now(), promoted=promote):
            raise ValidationError(_("That test has already ended."))
        services.end_challenge()
        if promote:
            services.make_live(test.challenger)
    test.refresh_from_db()
    tally_if_quick(test)


def refresh_latest() -> None:
    """Bring the latest test up to date, as far as there is time for in a request."""
    with optional_write():
        _end_overtaken()
        if latest := all_tests().first():
            tally_if_quick(latest)


def tally_due_tests() -> None:
    _end_overtaken()
    for test in all_tests().filter(final=False):
        rest = REST * sum(arm["shown"] for _label, arm in test.arms)
        if test.ended_at or not test.tallied_at or test.tallied_at + rest < timezone.now():
            tally(test)


def _end_overtaken() -> None:
    """A test is also over once its models have been replaced because they could not be used."""
    for test in ABTest.objects.filter(ended_at=None).exclude(SERVING):
        ABTest.objects.filter(pk=test.pk, ended_at=None).update(
            ended_at=timezone.now(), promoted=test.challenger.role == Role.LIVE
        )
