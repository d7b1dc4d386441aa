"""The trained models that this process has mapped into memory."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Collection
from typing import TYPE_CHECKING
from uuid import UUID

from filtering.models import TrainingRun
from filtering.serving.active_runs import ActiveRun, active_runs

if TYPE_CHECKING:
    from filtering.serving.scorer import MemberScorer
    from filtering.serving.trained_model import TrainedModel

logger = logging.getLogger(__name__)

RETRY_SECONDS = 10

_held: dict[UUID, TrainedModel] = {}
_failed_at: dict[UUID, float] = {}
_loading = threading.Lock()


def live_model() -> TrainedModel | None:
    """None before the first training, and while the model's file can't be read."""
    return model_of(active_runs().live)


def scorer_of(run: ActiveRun | None, user_ids: Collection[int]) -> MemberScorer | None:
    if not (model := model_of(run)):
        return None
    from filtering.serving.scorer import MemberScorer

    return MemberScorer(model, user_ids)


def model_of(run: ActiveRun | None) -> TrainedModel | None:
    if run is None or run.damaged:
        return None
    with _loading:
        model = _held.get(run.key)
        if not (model and model.intact()):
            # A model that no longer serves is let go first, which gives its memory back.
            others = {active.key for active in active_runs() if active} - {run.key}
            for key in _held.keys() - others:
                del _held[key]
            if model := _load(run):
                _held[run.key] = model
    return model


def _load(run: ActiveRun) -> TrainedModel | None:
    # Imported only now, so that commands which need no model start without NumPy.
    from filtering.serving.trained_model import TrainedModel
    from filtering.training.model_files import ModelDamaged

    if time.monotonic() < _failed_at.get(run.key, -RETRY_SECONDS) + RETRY_SECONDS:
        return None
    row = TrainingRun.objects.filter(pk=run.id, manifest__isnull=False)
    stored = row.first()
    if not stored or stored.outdated:
        return None
    try:
        return TrainedModel(stored)
    except ModelDamaged as error:
        logger.error("%s; a new model will be trained", error)
        row.update(damaged=True)
    except Exception:
        logger.exception("The model store can't be read")
        _failed_at[run.key] = time.monotonic()
    return None
