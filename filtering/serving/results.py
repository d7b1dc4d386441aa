"""What `filtering.queries` answers with."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from filtering.serving.answers import Chip
from filtering.serving.reasons import Reason
from movierec.movies.models import Movie

Confidence = Literal["low", "medium", "high"]
CONFIDENCES: tuple[Confidence, ...] = ("low", "medium", "high")


class Estimate(NamedTuple):
    """The stars that a member would probably give to a film."""

    stars: float
    confidence: Confidence


class HistoryUse(NamedTuple):
    """Of the films that a member has rated, watched or saved, how many shaped their list."""

    used: int
    total: int


class Recommendation(NamedTuple):
    movie: Movie
    rank: int
    estimate: Estimate | None
    reasons: list[Reason]


class Recommendations(NamedTuple):
    """A page of a list."""

    items: list[Recommendation]
    total: int
    personal: bool  # False for popular, well-liked films, which must be labelled as such
    ab_test_run_id: int | None = None  # the run that made the list, while an A/B test is on
    history: HistoryUse | None = None
    chips: Sequence[Chip] = ()  # what was understood of a question
