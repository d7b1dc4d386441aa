"""What is known about a film, apart from where it is kept. Knows no Django."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from movierec.core.files.text import tidy
from movierec.movies.genres import genre_name
from movierec.movies.titles import YEARS, words

LONGEST_TITLE = 300
LONGEST_NAME = 200
LONGEST_PLOT = 10_000
MOST_TITLES = 30
MOST_OF_A_KIND = 50
RUNTIMES = range(1, 30_001)
IDS = range(1, 2**31)

# The kinds of feature that are stated. A film's decade and plot words follow from its other facts.
STATED_KINDS = ("genre", "director", "cast", "keyword", "country")

_COMMON_WORDS = frozenset(
    words(
        """about after again against all also and any are around back because been before being
        between both but can could did does down during each even for from gets had has have her
        here hers herself him himself his how into its just may more most much must not now off
        once one only onto other our out over own she should since some soon such than that the
        their them themselves then there these they this those through too two under until upon
        very was were what when where which while who whom whose why will with within without
        would yet you your"""
    )
)


@dataclass(frozen=True)
class Facts:
    title: str = ""
    year: int | None = None
    other_titles: Sequence[str] = ()
    runtime: int | None = None
    plot: str = ""
    imdb_id: int | None = None
    tmdb_id: int | None = None
    # Names by kind, in billing order: {"genre": ["Horror"], "director": ["Ridley Scott"]}.
    features: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def cleaned(self) -> Facts:
        """As the catalogue keeps them: tidy, without repeats, and within its limits."""
        title, *others = _names([self.title, *self.other_titles], LONGEST_TITLE) or [""]
        if not tidy(self.title):
            title, others = "", [title, *others] if title else []
        features = {}
        for kind in STATED_KINDS:
            if (given := self.features.get(kind)) and (names := _feature_names(kind, *given)):
                features[kind] = names
        return Facts(
            title=title,
            year=_within(self.year, YEARS),
            other_titles=tuple(others[:MOST_TITLES]),
            runtime=_within(self.runtime, RUNTIMES),
            plot=tidy(self.plot[:LONGEST_PLOT]),
            imdb_id=_within(self.imdb_id, IDS),
            tmdb_id=_within(self.tmdb_id, IDS),
            features=features,
        )

    def completed_by(self, other: Facts) -> Facts:
        """These facts, with blanks filled from the other's, and its titles and features added."""
        return Facts(
            title=self.title or other.title,
            year=self.year or other.year,
            other_titles=(*self.other_titles, other.title, *other.other_titles),
            runtime=self.runtime or other.runtime,
            plot=self.plot or other.plot,
            imdb_id=self.imdb_id or other.imdb_id,
            tmdb_id=self.tmdb_id or other.tmdb_id,
            features={
                kind: (*self.features.get(kind, ()), *other.features.get(kind, ()))
                for kind in STATED_KINDS
            },
        )

    def corrected_by(self, other: Facts) -> Facts:
        """These facts, with whatever the other states taking their place."""
        stated = {kind: names for kind, names in other.features.items() if names}
        return replace(
            other.completed_by(self),
            other_titles=(*self.other_titles, *other.other_titles),
            features={**self.features, **stated},
        )

    def all_features(self) -> list[tuple[str, str, int]]:
        """The kind, name and position of each feature of cleaned facts, implied ones included."""
        features = dict(self.features)
        if self.year:
            features["decade"] = [f"{self.year // 10 * 10}s"]
        if self.plot:
            features["word"] = plot_words(self.plot)
        return [
            (kind, name, position)
            for kind, names in features.items()
            for position, name in enumerate(names)
        ]


def plot_words(plot: str) -> list[str]:
    telling = {word for word in words(plot) if 3 <= len(word) <= 30} - _COMMON_WORDS
    return sorted(telling)


@lru_cache(maxsize=2048)  # A data set's films share a few hundred lists of genres.
def _feature_names(kind: str, *given: str) -> tuple[str, ...]:
    names = _names(given, LONGEST_NAME)
    if kind in ("genre", "keyword"):
        names = _names(map(genre_name if kind == "genre" else str.lower, names), LONGEST_NAME)
    return tuple(names[:MOST_OF_A_KIND])


def _names(texts: Iterable[str], longest: int) -> list[str]:
    unique: dict[str, str] = {}
    for text in texts:
        if name := " ".join(tidy(text).split())[:longest].rstrip():
            unique.setdefault(name.casefold(), name)
    return list(unique.values())


def _within(value: int | None, allowed: range) -> int | None:
    return value if value and allowed.start <= value < allowed.stop else None
