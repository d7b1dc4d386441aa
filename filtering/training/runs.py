"""Asking for training runs, and choosing which of them serve."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from filtering.engine.registry import DEFAULT_MODEL, MODELS
from filtering.models import Role, TrainingRun, Trigger
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED


def live_run() -> TrainingRun | None:
    return TrainingRun.objects.filter(role=Role.LIVE).first()


def unfinished_run() -> TrainingRun | None:
    return TrainingRun.objects.filter(state__in=UNFINISHED).first()


def past_runs() -> QuerySet[TrainingRun]:
    return TrainingRun.objects.defer("tuning", "ndcg_by_rater").order_by("-pk")


def request_training(
    *, trigger: Trigger, model_name: str | None = None, goes_live: bool = True
) -> TrainingRun:
    """Queue a run, of the live kind of model by default. If one is under way, that is the run."""
    if model_name is None:
        live = live_run()
        model_name = live.model_name if live else DEFAULT_MODEL
    if model_name not in MODELS:
        raise ValidationError({"model": _("There is no such model.")})
    run = TrainingRun(trigger=trigger, model_name=model_name, goes_live=goes_live)
    while not try_to_add(run):
        if under_way := unfinished_run():
            return under_way
    jobs.start(run)
    return run


def try_to_add(run: TrainingRun) -> bool:
    """False if another run is unfinished."""
    try:
        with transaction.atomic():
            run.save()
    except IntegrityError:
        return False
    return True


def make_live(run: TrainingRun) -> None:
    """Serve everyone from this run, in one step. It ends an A/B test. The lists follow."""
    _give_role(run, Role.LIVE, taken_from=[Role.LIVE, Role.CHALLENGER])


def start_challenge(run: TrainingRun) -> None:
    """Serve half the members from this run. Scheduled training waits until that ends."""
    live = live_run()
    if live is None or live.pk == run.pk:
        raise ValidationError(_("Choose a model other than the live one to compare it with."))
    _give_role(run, Role.CHALLENGER, taken_from=[Role.CHALLENGER])


def end_challenge() -> None:
    TrainingRun.objects.filter(role=Role.CHALLENGER).update(role=None)


def _give_role(run: TrainingRun, role: Role, *, taken_from: list[Role]) -> None:
    with transaction.atomic():
        # The first run's row serves as the lock that puts changes of role in a line.
        TrainingRun.objects.select_for_update().order_by("pk").values_list("pk").first()
        TrainingRun.objects.filter(role__in=taken_from).update(role=None)
        usable = TrainingRun.objects.filter(pk=run.pk, manifest__isnull=False, damaged=False)
        if not usable.update(role=role, held_back=False):
            raise ValidationError(_("That run's model is no longer kept."))
    run.refresh_from_db()
