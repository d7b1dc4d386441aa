"""What is known about a film, apart from where it is kept. Knows no Django."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Any

from movierec.core.files.text import tidy
from movierec.movies.certificates import AGES
from movierec.movies.genres import genre_name
from movierec.movies.sources import FILE, may_replace
from movierec.movies.titles import YEARS, words

LONGEST_TITLE = 300
LONGEST_NAME = 200
LONGEST_PLOT = 10_000
MOST_TITLES = 30
MOST_OF_A_KIND = 50
MOST_PLOT_WORDS = 40
RUNTIMES = range(1, 30_001)
IDS = range(1, 2**31)

# The kinds of feature that are stated. A film's decade and plot words follow from its other facts.
STATED_KINDS = ("genre", "director", "writer", "cast", "keyword", "country")
# The facts that have one value, or none.
SINGLE_FACTS = (
    *("title", "year", "runtime", "plot", "release_date", "minimum_age", "is_series"),
    *("imdb_id", "tmdb_id", "wikidata_id", "wikipedia_article"),
)
# Each outside figure, and the fact that names its source.
FIGURES = {"votes": "votes_source", "outside_rating": "rating_source"}
# The facts that are kept in the film's own row, under the same names.
FACT_COLUMNS = (*SINGLE_FACTS, *FIGURES, *FIGURES.values(), "sources", "main_source", "corrected")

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
    release_date: date | None = None
    minimum_age: int | None = None  # See `certificates.minimum_age`.
    is_series: bool = False
    wikidata_id: int | None = None  # 103569 stands for Q103569.
    wikipedia_article: str = ""  # The title of the English article.
    # Fame and acclaim outside this site, on the scales that `sources` describes.
    votes: int | None = None
    outside_rating: float | None = None

    # The services fill in the rest, though a source may name others to credit in `sources`.
    sources: Sequence[str] = ()
    main_source: str = ""  # The source that may revise the facts as well as add to them.
    votes_source: str = ""
    rating_source: str = ""
    corrected: Sequence[str] = ()  # The facts and kinds of feature that an admin has set.

    def cleaned(self) -> Facts:
        """As the catalogue keeps them: tidy, without repeats, and within its limits."""
        title, *others = _names([self.title, *self.other_titles], LONGEST_TITLE) or [""]
        if not tidy(self.title):
            title, others = "", [title, *others] if title else []
        features = {}
        for kind in STATED_KINDS:
            if (given := self.features.get(kind)) and (names := _feature_names(kind, *given)):
                features[kind] = names
        released = self.release_date
        released = released if released and released.year in YEARS else None
        rating = self.outside_rating
        return replace(
            self,
            title=title,
            year=_within(self.year, YEARS) or (released.year if released else None),
            other_titles=tuple(others[:MOST_TITLES]),
            runtime=_within(self.runtime, RUNTIMES),
            plot=tidy(self.plot[:LONGEST_PLOT]),
            imdb_id=_within(self.imdb_id, IDS),
            tmdb_id=_within(self.tmdb_id, IDS),
            features=features,
            release_date=released,
            minimum_age=self.minimum_age if self.minimum_age in AGES else None,
            wikidata_id=_within(self.wikidata_id, IDS),
            wikipedia_article=tidy(self.wikipedia_article[:LONGEST_TITLE]),
            votes=_within(self.votes, IDS),
            outside_rating=round(rating, 2) if rating and 0 < rating <= 10 else None,
            sources=tuple(sorted(set(self.sources))),
            corrected=tuple(sorted(set(self.corrected))),
        )

    def credited_to(self, source: str) -> Facts:
        """These facts, marked as what that source says."""
        named: dict[str, Any] = {
            name: source for figure, name in FIGURES.items() if getattr(self, figure)
        }
        return replace(self, sources=(*self.sources, source), main_source=source, **named)

    def completed_by(self, other: Facts) -> Facts:
        """These facts, with blanks filled from the other's, and its titles and features added."""
        blanks = [name for name in SINGLE_FACTS if not _is_stated(getattr(self, name))]
        return replace(
            self,
            **{name: getattr(other, name) for name in blanks},
            **_best_figures(other, self),
            other_titles=(*self.other_titles, other.title, *other.other_titles),
            features={
                kind: (*self.features.get(kind, ()), *other.features.get(kind, ()))
                for kind in STATED_KINDS
            },
            sources=(*self.sources, *other.sources),
        )

    def corrected_by(self, other: Facts) -> Facts:
        """These facts, with whatever the other states taking their place."""
        stated = {kind: names for kind, names in other.features.items() if names}
        return replace(
            other.completed_by(self),
            other_titles=(*self.other_titles, *other.other_titles),
            features={**self.features, **stated},
            main_source=other.main_source or self.main_source,
            corrected=self.corrected,
        )

    def updated_by(self, other: Facts) -> Facts:
        """These facts once a source has had its say.

        The film's main source, or a better one, revises them. Any other only fills blanks, so
        that two sources never undo each other. Genres, keywords and titles add up either way.
        """
        both = self.completed_by(other)
        revises = other.main_source == FILE or (
            self.main_source and may_replace(other.main_source, self.main_source)
        )
        if revises:
            new = self.corrected_by(other)
        else:
            new = replace(both, features={**other.features, **self.features})
        return replace(
            new,
            **_best_figures(self, other),
            other_titles=(*both.other_titles, self.title),
            features={**new.features, **{k: both.features[k] for k in ("genre", "keyword")}},
        )

    def differences(self, other: Facts) -> list[str]:
        """The facts and kinds of feature in which two cleaned descriptions differ."""
        names = [*SINGLE_FACTS, "other_titles"]
        return [name for name in names if getattr(self, name) != getattr(other, name)] + [
            kind for kind in STATED_KINDS if self.features.get(kind) != other.features.get(kind)
        ]

    def keeping_corrections(self, old: Facts) -> Facts:
        """These facts, except where an admin set the old ones."""
        if not old.corrected:
            return self
        kinds = set(old.corrected).intersection(STATED_KINDS)
        return replace(
            self,
            **{name: getattr(old, name) for name in set(old.corrected) - kinds},
            features={**self.features, **{kind: old.features.get(kind, ()) for kind in kinds}},
            corrected=old.corrected,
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
    telling = (word for word in words(plot) if 3 <= len(word) <= 30 and word not in _COMMON_WORDS)
    return sorted(list(dict.fromkeys(telling))[:MOST_PLOT_WORDS])


def _is_stated(value: object) -> bool:
    """An age of 0 is a statement, though it is false to Python."""
    return value is not None and value is not False and value != ""


def _best_figures(first: Facts, second: Facts) -> dict[str, Any]:
    """Each figure from the better source, and from the second where they rank alike."""
    best: dict[str, Any] = {}
    for figure, source in FIGURES.items():
        takes_over = getattr(second, figure) is not None and (
            getattr(first, figure) is None
            or may_replace(getattr(second, source), getattr(first, source))
        )
        winner = second if takes_over else first
        best |= {figure: getattr(winner, figure), source: getattr(winner, source)}
    return best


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
