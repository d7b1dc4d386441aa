"""My taste: what a member's ratings add up to, and the features that the model links them to."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from filtering.engine.core.links import edges, feature_links
from filtering.serving.taste import Taste
from movierec.discovery.memos import remembered
from movierec.movies.models import Feature, FeatureKind, genre_label
from movierec.movies.queries import shown_features
from movierec.users.models import User

LINKS_A_KIND = 100
FIRST_LINKS = 6
LINK_KINDS = [kind.value for kind in FeatureKind if kind != FeatureKind.WORD]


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
    links: list[Link]  # by kind: the strongest few, and all that are switched off
    kinds_with_more: list[str]

    @property
    def films(self) -> int:
        return sum(self.histogram)

    @property
    def mean(self) -> float | None:
        total = sum(count * half / 2 for half, count in enumerate(self.histogram, 1))
        return total / self.films if self.films else None


def profile(user: User) -> Profile:
    stored = _stored(user)
    by_kind = [stored["links"].get(kind, []) for kind in LINK_KINDS]
    firsts = [[row for n, row in enumerate(rows) if n < FIRST_LINKS or row[-1]] for rows in by_kind]
    return Profile(
        stored["histogram"],
        [Tally(*row) for row in stored["genres"]],
        [Tally(*row) for row in stored["decades"]],
        _named([row for rows in firsts for row in rows]),
        [kind for kind, rows, few in zip(LINK_KINDS, by_kind, firsts, strict=True) if rows != few],
    )


def links_of_kind(user: User, kind: str) -> list[Link]:
    """Strongest first."""
    return _named(_stored(user)["links"].get(kind, []))


def switchable_features(user: User) -> QuerySet[Feature]:
    """Those that anyone may see, and those that this member has already switched off."""
    return shown_features() | Feature.objects.filter(pk__in=user.muted.values("feature"))


def _stored(user: User) -> dict[str, Any]:
    return remembered(
        user, "profile", lambda taste: _tallies(user) | {"links": _links(user, taste)}
    )


def _named(rows: list[Any]) -> list[Link]:
    features = Feature.objects.only("kind", "name").in_bulk([row[0] for row in rows])
    return [Link(features[pk], *rest) for pk, *rest in rows if pk in features]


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


def _links(user: User, taste: Taste | None) -> dict[str, list[Any]]:
    """By kind, each `Link` with an id for its feature. A muted one stays, to be switched on."""
    muted = dict(user.muted.values_list("feature", "feature__kind"))
    found: dict[str, dict[int, tuple[float, int, int]]] = defaultdict(dict)
    if taste:
        live, history = taste.live, replace(taste.history, muted=None)
        links = feature_links(history, live.content.features)
        order = np.lexsort((links.indices, -links.data))
        columns, strengths = links.indices[order], links.data[order]
        ids, kinds = live.features.ids[columns], live.content.kinds[columns]
        liked, disliked = (
            (edges(history, sign) @ live.content.features).toarray()[0, columns] for sign in (1, -1)
        )
        switched_off = np.isin(ids, list(muted))
        for kind in LINK_KINDS:
            of_kind = kinds == kind
            for n in np.flatnonzero(of_kind & (switched_off | (of_kind.cumsum() <= LINKS_A_KIND))):
                counts = int(liked[n] + disliked[n]), int(liked[n])
                found[kind][int(ids[n])] = (round(float(strengths[n]), 3), *counts)
    for pk, kind in muted.items():
        found[kind].setdefault(pk, (0, 0, 0))
    return {
        kind: [(pk, *figures, pk in muted) for pk, figures in links.items()]
        for kind, links in found.items()
    }
