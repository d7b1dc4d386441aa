"""What `filtering.queries` answers with."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from movierec.movies.models import FeatureKind, Movie, feature_label

# The expected error, in stars, that separates the levels of confidence.
SURE_WITHIN = 0.8
UNSURE_BEYOND = 1.0

NAME = "%(name)s"
FILM_SENTENCES = {"film": _("Because you liked %(name)s.")}
FEATURE_SENTENCES = {
    FeatureKind.DIRECTOR.value: _("You like films by %(name)s."),
    FeatureKind.CAST.value: _("You like films with %(name)s."),
}
OTHER_FEATURE_SENTENCE = _("Fits your taste for %(name)s.")


class Estimate(NamedTuple):
    """Predicted stars, and the expected size of the error."""

    stars: float
    spread: float

    @property
    def confidence(self) -> Literal["low", "medium", "high"]:
        if self.spread < SURE_WITHIN:
            return "high"
        return "medium" if self.spread < UNSURE_BEYOND else "low"


class Reason(NamedTuple):
    """Why a film is recommended. The sentence is `before`, then `label`, then `after`."""

    kind: str
    id: int | None = None  # of the film or feature that it names, if it names one
    name: str = ""

    @property
    def text(self) -> str:
        return f"{self.before}{self.label}{self.after}"

    @property
    def before(self) -> str:
        return self._sentence.partition(NAME)[0]

    @property
    def label(self) -> str:
        return feature_label(self.kind, self.name)

    @property
    def after(self) -> str:
        return self._sentence.partition(NAME)[2]

    @property
    def url(self) -> str:
        if self.id is None:
            return ""
        return reverse("movie" if self.kind in FILM_SENTENCES else "feature", args=[self.id])

    @property
    def _sentence(self) -> str:
        return str((FILM_SENTENCES | FEATURE_SENTENCES).get(self.kind, OTHER_FEATURE_SENTENCE))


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


@dataclass(frozen=True)
class FeatureAffinity:
    """How much a member likes a genre, a person or another feature."""

    feature_id: int
    kind: str
    strength: float  # from 0 to 1, whether or not the member has switched it off
    rated: int  # how many films with the feature they have rated
    liked: int
