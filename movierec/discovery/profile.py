"""My taste: what a member's ratings add up to, and the features that the model links them to."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from filtering.engine.links import edges, feature_links
from filtering.taste import Taste
from movierec.discovery.memos import remembered
from movierec.movies.models import Feature, FeatureKind, genre_label
from movierec.movies.queries import shown_features
from movierec.users.models import User

LINKS_A_KIND = 8
LINK_KINDS = [kind for kind in FeatureKind if kind != FeatureKind.WORD]


class Tally(NamedTuple):
    name: str
    films: int
    mean: float

    @property
    def label(self) -> str:
        return genre_label(self.name)


class Link(NamedTuple):
    feature: Feature
    strength: float  # 0 to 1, whether or not it is switched off
    rated: int  # films with the feature
    liked: int
    muted: bool


class Profile(NamedTuple):
    histogram: list[int]  # how many ratings of 0.5, 1, … 5 stars
    genres: list[Tally]  # most rated first
    decades: list[Tally]  # oldest first
    links: list[Link]  # by kind, then strongest first

    @property
    def films(self) -> int:
        return sum(self.histogram)

    @property
    def mean(self) -> float | None:
        total = sum(count * half / 2 for half, count in enumerate(self.histogram, 1))
        return total / self.films if self.films else None


def profile(user: User) -> Profile:
    stored = remembered(user, "profile", lambda taste: _tallies(user) | _links(user, taste))
    features = Feature.objects.in_bulk([link[0] for link in stored["links"]])
    links = [Link(features[pk], *rest) for pk, *rest in stored["links"] if pk in features]
    return Profile(
        stored["histogram"],
        [Tally(*row) for row in stored["genres"]],
        [Tally(*row) for row in stored["decades"]],
        sorted(links, key=lambda link: (LINK_KINDS.index(link.feature.kind), -link.strength)),
    )


def switchable_features(user: User) -> QuerySet[Feature]:
    """Those that anyone may see, and those that this member has already switched off."""
    return shown_features() | Feature.objects.filter(pk__in=user.muted.values("feature"))


def _tallies(user: User) -> dict[str, Any]:
    histogram = [0] * 10
    genres, decades = defaultdict(list), defaultdict(list)
    ratings = user.ratings.values_list("half_stars", "movie__genres", "movie__year")
    for half_stars, names, year in ratings:
        histogram[half_stars - 1] += 1
        for name in names:
            genres[name].append(half_stars / 2)
        if year:
            decades[f"{year // 10 * 10}s"].append(half_stars / 2)

    def tallied(groups: dict[str, list[float]]) -> list[Tally]:
        return [Tally(name, len(s), round(fmean(s), 2)) for name, s in sorted(groups.items())]

    by_films = sorted(tallied(genres), key=lambda tally: -tally.films)
    return {"histogram": histogram, "genres": by_films, "decades": tallied(decades)}


def _links(user: User, taste: Taste | None) -> dict[str, Any]:
    """The strongest of each kind, and all that are switched off, so that they can be put back."""
    muted = set(user.muted.filter(feature__kind__in=LINK_KINDS).values_list("feature", flat=True))
    found = dict.fromkeys(muted, (0.0, 0, 0))
    if taste:
        live, history = taste.live, replace(taste.history, muted=None)
        links = feature_links(history, live.content.features)
        order = np.lexsort((links.indices, -links.data))
        columns, strengths = links.indices[order], links.data[order]
        ids, kinds = live.features.ids[columns], live.content.kinds[columns]
        shown = np.isin(ids, list(muted))
        for kind in LINK_KINDS:
            shown[np.flatnonzero(kinds == kind.value)[:LINKS_A_KIND]] = True
        liked, disliked = (
            (edges(history, sign) @ live.content.features).toarray()[0, columns] for sign in (1, -1)
        )
        for n in np.flatnonzero(shown):
            counts = int(liked[n] + disliked[n]), int(liked[n])
            found[int(ids[n])] = (round(float(strengths[n]), 3), *counts)
    return {"links": [(pk, *figures, pk in muted) for pk, figures in found.items()]}
