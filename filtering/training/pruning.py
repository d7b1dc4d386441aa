"""Removing old models, and with them the data of members who have left."""

from django.conf import settings
from django.db.models import Q

from filtering.models import TrainingRun
from filtering.training import store
from movierec.core.jobs.models import UNFINISHED


def prune_models() -> None:
    """Keep the newest few and any that serves. Stray files go too."""
    names = store.stored_names()  # read first, so that a run which starts now isn't missed
    with_model = TrainingRun.objects.filter(manifest__isnull=False)
    sound = with_model.filter(damaged=False).order_by("-pk").values_list("pk", flat=True)
    old = with_model.filter(role=None).exclude(pk__in=list(sound[: settings.MODELS_KEPT]))
    old.update(manifest=None, ndcg_by_rater=None)
    needed = TrainingRun.objects.filter(Q(manifest__isnull=False) | Q(state__in=UNFINISHED))
    store.delete(set(names) - {str(key) for key in needed.values_list("key", flat=True)})
