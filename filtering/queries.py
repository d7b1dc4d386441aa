"""Everything that other apps may ask of the recommender. Importing it doesn't import NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from filtering.engine.registry import MODELS
from filtering.serving.active_runs import in_challenge
from filtering.serving.answers import Chip
from filtering.serving.eligibility import eligible, eligible_for_group
from filtering.serving.filters import NO_FILTERS, Fame, Filters
from filtering.serving.filters_serializer import AskSerializer, FiltersSerializer, ask_field
from filtering.serving.freshness import freshness_key
from filtering.serving.groups import rank_for_group
from filtering.serving.member_lists import SHOWN_FIELDS, Recommender, predict, rank, recommend
from filtering.serving.popular import popular_among, popular_ids
from filtering.serving.ranking import LIST_LENGTH
from filtering.serving.reasons import Reason
from filtering.serving.results import (
    CONFIDENCES,
    Estimate,
    Recommendation,
    Recommendations,
)
from filtering.serving.similar import similar_ids, similar_movies
from filtering.serving.status import WorkerStatus, site_status
from filtering.training.runs import challenger_run, live_run, past_runs, unfinished_run

if TYPE_CHECKING:
    from filtering.engine.core.data import TrainingData

__all__ = [
    "CONFIDENCES",
    "LIST_LENGTH",
    "MODELS",
    "NO_FILTERS",
    "SHOWN_FIELDS",
    "AskSerializer",
    "Chip",
    "Estimate",
    "Fame",
    "Filters",
    "FiltersSerializer",
    "Reason",
    "Recommendation",
    "Recommendations",
    "Recommender",
    "WorkerStatus",
    "ask_field",
    "challenger_run",
    "eligible",
    "eligible_for_group",
    "freshness_key",
    "in_challenge",
    "live_run",
    "past_runs",
    "popular_among",
    "popular_ids",
    "predict",
    "rank",
    "rank_for_group",
    "recommend",
    "similar_ids",
    "similar_movies",
    "site_status",
    "training_data",
    "unfinished_run",
]


def training_data() -> TrainingData:
    """What a run would learn from now, to be handed to `filtering.evaluation`."""
    from filtering.training.loading import load_site

    return load_site().data
