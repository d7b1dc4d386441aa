"""Asking for training runs, and choosing which of them serve."""

import contextlib
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from filtering.engine.registry import DEFAULT_MODEL, MODELS
from filtering.models import Role, TrainingRun, TrainingRunQuerySet, Trigger
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED


def live_run() -> TrainingRun | None:
    return TrainingRun.objects.filter(role=Role.LIVE).first()


def challenger_run() -> TrainingRun | None:
    return TrainingRun.objects.filter(role=Role.CHALLENGER).first()


def unfinished_run() -> TrainingRun | None:
    return TrainingRun.objects.filter(state__in=UNFINISHED).first()


def past_runs() -> TrainingRunQuerySet:
    return TrainingRun.objects.defer("tuning", "ndcg_by_rater").order_by("-pk")


def request_training(
    *, trigger: Trigger, model_name: str | None = None, goes_live: bool = True
) -> TrainingRun:
    """Queue a run, by default of the live kind of model.

    If the same is already under way, that is the run. If another is, the request is refused.
    """
    if model_name is not None and model_name not in MODELS:
        raise ValidationError({"model": _("There is no such model.")})
    if goes_live:
        refuse_during_ab_test()
    live = live_run()
    name = model_name or (live.model_name if live and live.model_name in MODELS else DEFAULT_MODEL)
    run = TrainingRun(trigger=trigger, model_name=name, goes_live=goes_live)
    while not try_to_add(run):
        if other := unfinished_run():
            if other.goes_live == goes_live and model_name in (None, other.model_name):
                return other
            message = _("Run %(run)s is under way. Wait for it to finish, or cancel it.")
            raise ValidationError(message % {"run": other})
    jobs.start(run)
    return run


def retrain_on_new_data() -> None:
    """Train as soon as an A/B test allows. A run that has read the old data starts again."""
    if (other := unfinished_run()) and other.goes_live and other.data_at and not other.role:
        jobs.cancel(other)
    with contextlib.suppress(ValidationError):  # The schedule comes back to it.
        request_training(trigger=Trigger.ADMIN)


def retire_models(*, trained_since: datetime) -> None:
    """Replace the models that learned from a removed data set. The live one serves until then."""
    learned = TrainingRun.objects.filter(data_at__gte=trained_since)
    learned.update(data_removed=True)
    for run in learned.filter(state__in=UNFINISHED):
        jobs.cancel(run)
    retrain_on_new_data()


def try_to_add(run: TrainingRun) -> bool:
    """False if another run is unfinished."""
    try:
        with transaction.atomic():
            run.save()
    except IntegrityError:
        return False
    return True


def refuse_during_ab_test() -> None:
    """A test whose models can no longer be used doesn't stand in the way of a new one."""
    if TrainingRun.objects.usable().filter(role__in=Role.values).count() == len(Role):
        raise ValidationError(
            _("An A/B test is running, and a new live model would spoil it. End the test first.")
        )


def make_live(run: TrainingRun) -> None:
    """Serve everyone from this run, in one step. The lists follow."""
    with transaction.atomic():
        _lock_roles()
        refuse_during_ab_test()
        TrainingRun.objects.filter(role__in=Role.values).update(role=None)
        _give_role(run, Role.LIVE, live_at=timezone.now())


def start_challenge(run: TrainingRun) -> None:
    """Serve half the members from this run. Scheduled training waits until that ends."""
    with transaction.atomic():
        _lock_roles()
        live = live_run()
        if live is None or live.pk == run.pk:
            raise ValidationError(_("Choose a model other than the live one to compare it with."))
        end_challenge()
        _give_role(run, Role.CHALLENGER)


def end_challenge() -> None:
    TrainingRun.objects.filter(role=Role.CHALLENGER).update(role=None)


def _lock_roles() -> None:
    """The first run's row serves as the lock that puts changes of role in a line."""
    TrainingRun.objects.select_for_update().order_by("pk").values_list("pk").first()


def _give_role(run: TrainingRun, role: Role, **fields: object) -> None:
    usable = TrainingRun.objects.usable().filter(pk=run.pk)
    if not usable.update(role=role, held_back=False, **fields):
        raise ValidationError(_("That run's model is no longer kept."))
    run.refresh_from_db()
