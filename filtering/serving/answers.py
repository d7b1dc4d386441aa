"""What a list needs to know of a question. Importing this doesn't import NumPy."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from filtering.serving.reasons import Reason
from movierec.movies.models import Movie, MovieQuerySet

if TYPE_CHECKING:
    from filtering.engine.core.data import Floats, Ints
    from filtering.serving.trained_model import TrainedModel

    Taste = Callable[[Ints], Floats]  # from film ids to someone's scores

LONGEST_QUESTION = 5000
TOO_LONG = _("That is too long. A question can have up to 5,000 characters.")


class Chip(NamedTuple):
    """One thing that was understood."""

    label: str
    without: str  # the question with that left out


class Answer:
    """The answer to no question, which changes nothing."""

    ranks = False  # Whether it orders films. Otherwise, it at most narrows them.
    recalls = False  # Whether films that have been seen count too.
    narrows = False

    def chips(self) -> list[Chip]:
        return []

    def narrow(self, movies: MovieQuerySet, user_ids: Collection[int]) -> MovieQuerySet:
        return movies

    def best(
        self, movies: MovieQuerySet, n: int, taste: Taste | None, *, narrowed: bool
    ) -> list[int]:
        """The n of these films that fit best. `narrowed` says that many are ruled out."""
        return []

    def reasons(self, movies: Sequence[Movie]) -> dict[int, Reason]:
        return {}


class NoAnswer(Answer):
    """Nothing fits a question until the site has trained."""

    ranks = True


def read_question(text: str, model: TrainedModel | None) -> Answer:
    if len(text) > LONGEST_QUESTION:
        raise ValidationError({"ask": TOO_LONG})
    if not text.strip():
        return Answer()
    if not model or not len(model.films):
        return NoAnswer()
    from filtering.serving.model_answer import ModelAnswer

    return ModelAnswer(text, model)
