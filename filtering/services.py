"""Everything that other apps may tell the recommender to do."""

from django.contrib.auth.models import AnonymousUser

from filtering.crowd.services import (
    DEFAULT_CROWD,
    crowd_job,
    current_crowd,
    remove_crowd,
    request_crowd,
)
from filtering.engine.registry import DEFAULT_MODEL
from filtering.models import TrainingRun
from filtering.serving.model_cache import live_model
from filtering.serving.results import Recommendations
from filtering.signals import recommendations_shown
from filtering.training.runs import end_challenge, make_live, request_training, start_challenge
from movierec.core.jobs.services import Progress
from movierec.users.models import User

__all__ = [
    "DEFAULT_CROWD",
    "crowd_job",
    "current_crowd",
    "end_challenge",
    "make_live",
    "remove_crowd",
    "request_crowd",
    "request_training",
    "start_challenge",
]


def train_now(
    *, model_name: str = DEFAULT_MODEL, may_tune: bool = True, echo: Progress | None = None
) -> TrainingRun:
    """Train in this process, in place of any run that is under way."""
    from filtering.training import pipeline

    return pipeline.train_now(model_name=model_name, may_tune=may_tune, echo=echo)


def load_live_model() -> None:
    """Map the live model into this process, so that the first visitor need not wait for it."""
    live_model()


def record_shown(user: User | AnonymousUser, picks: Recommendations) -> None:
    """Count these picks as shown to the member, if an A/B test is on."""
    if picks.ab_test_run_id:
        recommendations_shown.send(
            User,
            user_id=user.pk,
            run_id=picks.ab_test_run_id,
            movie_ids=[item.movie.pk for item in picks.items],
        )
