"""My taste: what a member's ratings and viewings add up to, and the features they lean towards."""

import math
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from django.db.models import QuerySet

from filtering.queries import Recommender
from movierec.discovery.watched import WATCHED_WEIGHT, watched_unrated
from movierec.movies.models import Feature, FeatureKind, MovieFeature, genre_label
from movierec.movies.queries import shown_features
from movierec.ratings.likes import NEUTRAL_STARS
from movierec.ratings.models import MarkKind
from movierec.users.models import User

FIRST_LINKS = 6
LINK_KINDS = FeatureKind.values
DAMPING = 5  # in films


class FilmGroup(NamedTuple):
    """The member's films of one genre or decade."""

    name: str
    films: int
    mean: float | None  # None if they rated none of them.

    @property
    def label(self) -> str:
        return genre_label(self.name)


class FeatureLink(NamedTuple):
    feature: Feature
    strength: float  # From 0 to 1: how much it raises a film in their recommendations.
    rated: int  # How many films with the feature they have rated.
    liked: int
    watched: int  # How many more they have watched without rating them.
    muted: bool


class TasteProfile(NamedTuple):
    histogram: list[int]  # How many ratings of 0.5, 1, … 5 stars.
    watched: int  # How many films they have watched without rating them.
    genres: list[FilmGroup]  # The largest first.
    decades: list[FilmGroup]  # The oldest first.
    links: list[FeatureLink]  # The strongest of each kind, and all that are off.
    kinds_with_more: list[str]

    @property
    def films(self) -> int:
        return sum(self.histogram)

    @property
    def mean(self) -> float | None:
        total = sum(count * half / 2 for half, count in enumerate(self.histogram, 1))
        return total / self.films if self.films else None


class FeatureLinks:
    """A member's links of one kind, strongest first. It can be counted and sliced into pages."""

    def __init__(self, figures: list[tuple[int, float, int, int, int, bool]]) -> None:
        self.figures = figures  # Each is a `FeatureLink` with the feature's id in first place.

    def __len__(self) -> int:
        return len(self.figures)

    def __getitem__(self, part: slice) -> list[FeatureLink]:
        rows = self.figures[part]
        features = Feature.objects.only("kind", "name").in_bulk([row[0] for row in rows])
        return [FeatureLink(features[row[0]], *row[1:]) for row in rows if row[0] in features]


def profile(user: User) -> TasteProfile:
    rated = list(user.ratings.values_list("movie", "half_stars", "movie__genres", "movie__year"))
    ratings = {pk: half_stars for pk, half_stars, _genres, _year in rated}
    facts = watched_unrated(user).values_list("pk", "genres", "year")
    unrated = [(pk, 0, names, year) for pk, names, year in facts]
    genres, decades = defaultdict(list), defaultdict(list)
    for _pk, half_stars, names, year in rated + unrated:
        for name in names:
            genres[name].append(half_stars)
        if year:
            decades[f"{year // 10 * 10}s"].append(half_stars)

    shown, kinds_with_more = [], []
    for kind, links in _links(user, ratings, {row[0] for row in unrated}, LINK_KINDS).items():
        first = [
            row
            for n, row in enumerate(links.figures)
            if (row[1] and (kind == FeatureKind.GENRE or n < FIRST_LINKS)) or row[-1]
        ]
        shown += first
        if len(first) < len(links):
            kinds_with_more.append(kind)
    counts = Counter(ratings.values())
    return TasteProfile(
        [counts[half_stars] for half_stars in range(1, 11)],
        len(unrated),
        sorted(_groups(genres), key=lambda group: -group.films),
        _groups(decades),
        FeatureLinks(shown)[:],
        kinds_with_more,
    )


def links_of_kind(user: User, kind: str) -> FeatureLinks:
    ratings = dict(user.ratings.values_list("movie", "half_stars"))
    watched = set(watched_unrated(user).values_list("pk", flat=True))
    return _links(user, ratings, watched, [kind])[kind]


def switchable_features(user: User) -> QuerySet[Feature]:
    """The features that anyone may see, and those that this member has already switched off."""
    return shown_features() | Feature.objects.filter(pk__in=user.muted.values("feature"))


def _groups(half_stars: dict[str, list[int]]) -> list[FilmGroup]:
    """In order of name. An unrated film has 0 half stars, and counts but has no say in the mean."""
    return [
        FilmGroup(
            name, len(given), round(fmean(filter(None, given)) / 2, 2) if any(given) else None
        )
        for name, given in sorted(half_stars.items())
    ]


def _links(
    user: User, ratings: dict[int, int], watched: set[int], kinds: list[str]
) -> dict[str, FeatureLinks]:
    """A link for each feature that a reason could cite, so that each one has a switch.

    Those are the features of the films that the member has rated, watched or put on their
    watchlist. A feature that is switched off stays, so that it can be switched on again.
    """
    wanted = user.marks.filter(kind=MarkKind.WATCHLIST).values_list("movie", flat=True)
    # The kinds are chosen below, not in SQL, where SQLite would try every feature with every film.
    rows = MovieFeature.objects.filter(movie__in={*ratings, *watched, *wanted})
    rows = rows.exclude(feature__film_count=0)
    muted = dict(user.muted.values_list("feature", "feature__kind"))
    films: dict[tuple[str, int], list[int]] = {
        (kind, pk): [] for pk, kind in muted.items() if kind in kinds
    }
    for kind, pk, film in rows.values_list("feature__kind", "feature", "movie"):
        if kind in kinds:
            films.setdefault((kind, pk), []).append(film)

    likes = {film for film, half_stars in ratings.items() if half_stars > 2 * NEUTRAL_STARS}
    weights = Recommender(user).feature_weights([pk for _kind, pk in films])
    found = {kind: FeatureLinks([]) for kind in kinds}
    for (kind, pk), ids in films.items():
        rated = len(ratings.keys() & ids)
        counts = rated, len(likes.intersection(ids)), len(watched.intersection(ids))
        strength = _strength(None if pk in muted else weights.get(pk), *counts)
        found[kind].figures.append((pk, strength, *counts, pk in muted))
    for links in found.values():
        links.figures.sort(key=lambda row: (-row[1], -row[3], -row[4], row[0]))
    return found


def _strength(weight: float | None, rated: int, liked: int, watched: int) -> float:
    """From the model's weight. Where it has none, the share of their films that they liked."""
    if weight is None:
        weight = (2 * liked - rated + WATCHED_WEIGHT * watched) / (rated + watched + DAMPING)
    return round(1 - math.exp(-weight), 3) if weight > 0 and (liked or watched) else 0
