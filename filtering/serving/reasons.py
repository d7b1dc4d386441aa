"""Why a film is recommended, in words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from filtering.serving.eligibility import Viewer
from movierec.movies.models import FeatureKind, Movie, feature_label
from movierec.movies.queries import shown_features
from movierec.ratings.likes import LIKED_STARS
from movierec.social.friends.queries import followed_ids
from movierec.users.models import User

# A film's facts give it a reason from these values on.
ACCLAIMED_RATING = 7.5
ACCLAIMED_VOTES = 1000
WELL_KNOWN_VOTES = 50_000

NAME, LINK = "%(name)s", "%(link)s"
FILM_KINDS = ("film", "watched", "praised")
SENTENCES: dict[str, str] = {
    "film": gettext_noop("Because you liked %(name)s."),
    "watched": gettext_noop("Because you watched %(name)s."),
    "praised": gettext_noop("Because you praised %(name)s in a comment."),
    FeatureKind.DIRECTOR: gettext_noop("You like films by %(name)s."),
    FeatureKind.WRITER: gettext_noop("You like films written by %(name)s."),
    FeatureKind.CAST: gettext_noop("You like films with %(name)s."),
    "friend": gettext_noop("Your friend %(name)s liked it."),
    "watchlist": gettext_noop("It’s on your watchlist."),
    "trending": gettext_noop("People here have liked it lately."),
    "popular": gettext_noop("Well liked by people here."),
    "new_acclaimed": gettext_noop("One of the newest films here, and acclaimed."),
    "new": gettext_noop("One of the newest films here."),
    "acclaimed": gettext_noop("Widely acclaimed."),
    "well_known": gettext_noop("A well-known film."),
    "unexplored": gettext_noop("One to discover."),
    # These say why a film fits a question.
    "example": gettext_noop("It has much in common with %(name)s."),
    "fits": gettext_noop("Fits %(name)s."),
    "plot": gettext_noop("Its story is close to what you describe."),
    "mood": gettext_noop("Its kind of film suits that mood."),
}
OTHER_FEATURE = gettext_noop("Fits your taste for %(name)s.")
# These follow a sentence that cites a film, and say what the two films share.
LINK_SENTENCES: dict[str, str] = {
    FeatureKind.DIRECTOR: gettext_noop("Both are directed by %(link)s."),
    FeatureKind.WRITER: gettext_noop("Both are written by %(link)s."),
    FeatureKind.CAST: gettext_noop("%(link)s is in both."),
}
OTHER_LINK = gettext_noop("In common: %(link)s.")


class Citation(NamedTuple):
    """A reason as it is stored. It holds ids, so that it survives a renaming."""

    kind: str
    id: int | None = None  # of the film, the feature or the friend that it names
    link_id: int | None = None  # of the feature that a cited film shares with the pick


class Reason(NamedTuple):
    """A reason as it is shown. Its text is `before`, then `label`, then `after`."""

    kind: str  # a key of SENTENCES, or a kind of feature
    id: int | None = None
    name: str = ""
    link_kind: str = ""
    link_name: str = ""

    @property
    def text(self) -> str:
        return self._sentence.replace(NAME, self.label) + self._link_sentence

    @property
    def before(self) -> str:
        return self._sentence.partition(NAME)[0]

    @property
    def label(self) -> str:
        return feature_label(self.kind, self.name)

    @property
    def after(self) -> str:
        return self._sentence.partition(NAME)[2] + self._link_sentence

    @property
    def url(self) -> str:
        if self.id is None:
            return ""
        if self.kind == "friend":
            return reverse("friend", args=[self.name])
        is_film = self.kind in (*FILM_KINDS, "example")
        return reverse("movie" if is_film else "feature", args=[self.id])

    @property
    def _sentence(self) -> str:
        return gettext(SENTENCES.get(self.kind, OTHER_FEATURE))

    @property
    def _link_sentence(self) -> str:
        if not self.link_name:
            return ""
        shared = gettext(LINK_SENTENCES.get(self.link_kind, OTHER_LINK))
        return f" {shared.replace(LINK, feature_label(self.link_kind, self.link_name))}"


def name_reasons(
    user: Viewer, cited: Mapping[Movie, Sequence[Citation]]
) -> dict[Movie, list[Reason]]:
    """Give each citation today's names. A film that is left with no reason gets a plain one."""
    citations = [citation for some in cited.values() for citation in some]
    titles = _titles({c.id for c in citations if c.id and c.kind in FILM_KINDS}, list(cited))
    features = _features(
        {pk for c in citations if (pk := c.id if c.kind == "feature" else c.link_id)}
    )
    friend_ids = {c.id for c in citations if c.id and c.kind == "friend"}
    followed = User.objects.filter(pk__in=followed_ids(user)).filter(pk__in=friend_ids)
    friends = dict(followed.values_list("pk", "username"))

    def named(citation: Citation) -> Reason | None:
        kind, pk, link_id = citation
        if kind == "feature":
            return Reason(features[pk][0], pk, features[pk][1]) if pk in features else None
        if pk is None:
            return Reason(kind)
        if kind == "friend":
            return Reason(kind, pk, friends[pk]) if pk in friends else None
        return (
            Reason(kind, pk, titles[pk], *features.get(link_id, ("", ""))) if pk in titles else None
        )

    def may_be_said(citation: Citation, movie: Movie) -> bool:
        """The model counts private ratings too, so public ones must bear it out."""
        return citation.kind not in ("popular", "trending") or _is_liked_here(movie)

    return {
        movie: [*filter(None, (named(each) for each in some if may_be_said(each, movie)))]
        or [plain_reason(movie)]
        for movie, some in cited.items()
    }


def plain_reason(movie: Movie) -> Reason:
    """The best that can be said of a film without knowing the member."""
    votes = movie.votes or 0
    if (movie.outside_rating or 0) >= ACCLAIMED_RATING and votes >= ACCLAIMED_VOTES:
        return Reason("acclaimed")
    if _is_liked_here(movie):
        return Reason("popular")
    return Reason("well_known" if votes >= WELL_KNOWN_VOTES else "unexplored")


def _is_liked_here(movie: Movie) -> bool:
    return (movie.rating_mean or 0) >= LIKED_STARS


def _features(ids: set[int]) -> dict[int | None, tuple[str, str]]:
    """The kind and name of each."""
    rows = shown_features().filter(pk__in=ids).values_list("pk", "kind", "name")
    return {pk: (kind, name) for pk, kind, name in rows}


def _titles(movie_ids: set[int], picks: list[Movie]) -> dict[int, str]:
    """The year is added to a title that two of the films share, such as a remake's."""
    rows = Movie.objects.listed().filter(pk__in=movie_ids).values_list("pk", "title", "year")
    uses = Counter([*(title for _pk, title, _year in rows), *(movie.title for movie in picks)])
    return {
        pk: f"{title} ({year})" if year and uses[title] > 1 else title for pk, title, year in rows
    }
