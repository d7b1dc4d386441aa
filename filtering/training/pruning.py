"""Removing old models, and with them the data of members who have left."""

from django.conf import settings
from django.db.models import Q

from filtering.models import TrainingRun
from filtering.training import model_files
from movierec.core.jobs.models import UNFINISHED


def prune_models() -> None:
    """Delete the files of all but a few models, and any stray file."""
    names = model_files.stored_names()  # It is read first, so that a new run isn't missed.
    old = TrainingRun.objects.filter(manifest__isnull=False, role=None).exclude(pk__in=_kept())
    old.update(manifest=None, ndcg_by_rater=None)
    needed = TrainingRun.objects.filter(Q(manifest__isnull=False) | Q(state__in=UNFINISHED))
    model_files.delete(set(names) - {str(key) for key in needed.values_list("key", flat=True)})


def _kept() -> list[int]:
    """The newest models. Challengers never push out the one that a rollback would return to."""
    usable = TrainingRun.objects.usable().values_list("pk", flat=True)
    newest = list(usable.order_by("-pk"))
    last_live = usable.filter(live_at__isnull=False).order_by("-live_at")
    needed = dict.fromkeys([*newest[:1], *last_live[: min(2, settings.MODELS_KEPT)]])
    return [*dict.fromkeys([*needed, *newest])][: max(len(needed), settings.MODELS_KEPT)]
