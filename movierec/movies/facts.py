"""What is known about a film, apart from where it is kept. Knows no Django.

A new fact is a field of `Facts` with its limit, and a column of the same name in `models.Movie`.
A new kind of feature goes in `STATED_KINDS` and `models.FeatureKind`. Cleaning, combining,
storing, the admins' forms and their API all follow from those.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Annotated, Any

from movierec.core.files.errors import gettext_noop
from movierec.core.files.text import tidy
from movierec.movies.certificates import AGES
from movierec.movies.genres import genre_name
from movierec.movies.sources import DATASET, FILE, WIKIDATA, WIKIPEDIA, may_replace
from movierec.movies.titles import YEARS, words

LONGEST_TITLE = 300
LONGEST_NAME = 200
LONGEST_PLOT = 10_000
MOST_TITLES = 30
MOST_OF_A_KIND = 50
MOST_PLOT_WORDS = 40
RUNTIMES = range(1, 30_001)
IDS = range(1, 2**31)

# The kinds of feature that a source or an admin states, each with its heading.
STATED_KINDS = {
    "genre": gettext_noop("Genres"),
    "director": gettext_noop("Directors"),
    "writer": gettext_noop("Writers"),
    "cast": gettext_noop("Cast"),
    "keyword": gettext_noop("Keywords"),
    "country": gettext_noop("Countries"),
    "language": gettext_noop("Languages"),
    "studio": gettext_noop("Studios"),
    "series": gettext_noop("Film series"),
    "setting": gettext_noop("Setting"),
}
# Of these kinds a film keeps what every source says. Of the others it keeps one source's list.
ACCUMULATING_KINDS = ("genre", "keyword")
ADDED_GENRES = f"{DATASET}:genre"  # In `filled`: a data set or a merge added to the genres.
# Each outside figure, and the fact that names its source.
FIGURES = {"votes": "votes_source", "outside_rating": "rating_source"}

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
    """A fact with one value is annotated with its limit: a text's length, or a range."""

    title: Annotated[str, LONGEST_TITLE] = ""
    year: Annotated[int | None, YEARS] = None
    other_titles: Sequence[str] = ()
    runtime: Annotated[int | None, RUNTIMES] = None
    plot: Annotated[str, LONGEST_PLOT] = ""
    imdb_id: Annotated[int | None, IDS] = None
    tmdb_id: Annotated[int | None, IDS] = None
    # Names by kind, in billing order: {"genre": ["Horror"], "director": ["Ridley Scott"]}.
    features: Mapping[str, Sequence[str]] = field(default_factory=dict)
    release_date: Annotated[date | None, YEARS] = None
    minimum_age: Annotated[int | None, AGES] = None  # See `certificates.minimum_age`.
    is_series: Annotated[bool, None] = False
    wikidata_id: Annotated[int | None, IDS] = None  # 103569 stands for Q103569.
    wikipedia_article: Annotated[str, LONGEST_TITLE] = ""  # The title of the English article.
    # Fame and acclaim outside this site, on the scales that `sources` describes.
    votes: int | None = None
    outside_rating: float | None = None

    # The services fill in the rest, though a source may name others to credit in `sources`.
    sources: Sequence[str] = ()
    main_source: str = ""  # The source that may revise the facts as well as add to them.
    votes_source: str = ""
    rating_source: str = ""
    filled: Sequence[str] = ()  # "source:fact" for each blank that another source filled.
    corrected: Sequence[str] = ()  # The facts and kinds of feature that an admin has set.

    def cleaned(self, source: str = "") -> "Facts":
        """As the catalogue keeps them: tidy, without repeats, and within their limits.

        With a `source`, they are marked as what that source says.
        """
        new = vars(self).copy()
        for name, limit in LIMITS.items():
            if limit and new[name] is not None:
                new[name] = _within(new[name], limit)
        titles = _names([self.title, *self.other_titles], LONGEST_TITLE)
        new["title"] = titles.pop(0) if tidy(self.title) else ""
        new["other_titles"] = tuple(titles[:MOST_TITLES])
        new["year"] = new["year"] or (new["release_date"] and new["release_date"].year)
        new["features"] = {
            kind: names
            for kind in STATED_KINDS
            if (given := self.features.get(kind)) and (names := _feature_names(kind, *given))
        }
        new["votes"] = _within(self.votes or 0, IDS)
        rating = self.outside_rating
        new["outside_rating"] = round(rating, 2) if rating and 0 < rating <= 10 else None
        new["sources"] = tuple(sorted({*self.sources, source} - {""}))
        new["corrected"] = tuple(sorted(set(self.corrected)))
        new["filled"] = tuple(sorted(set(self.filled)))
        if source:
            new["main_source"] = source
            new |= {name: source for figure, name in FIGURES.items() if new[figure]}
        return Facts(**new)

    def completed_by(self, other: "Facts") -> "Facts":
        """These facts, with blanks filled from the other's, and its titles and features added."""
        combined = self._combined(other, revising=False, accumulating=STATED_KINDS)
        added = set(combined.features["genre"]) - set(self.features.get("genre", ()))
        filled = (*self.filled, ADDED_GENRES) if added and self.main_source else self.filled
        return replace(combined, **_best_figures(other, self), filled=filled)

    def corrected_by(self, other: "Facts") -> "Facts":
        """These facts, with whatever the other states taking their place."""
        return self._combined(other, revising=True, accumulating=())

    def updated_by(self, other: "Facts") -> "Facts":
        """These facts with a source's.

        The film's main source, or a better one, revises them. Any other fills blanks and revises
        only what it filled, so that two sources never undo each other.
        """
        revising = other.main_source == FILE or (
            bool(self.main_source) and may_replace(other.main_source, self.main_source)
        )
        # Anyone can edit Wikidata, so it may take back genres that no other source has added to.
        alone = {*self.sources, self.main_source, other.main_source} <= {WIKIDATA, WIKIPEDIA}
        kept = ["keyword"] if alone and ADDED_GENRES not in self.filled else ACCUMULATING_KINDS
        combined = self._combined(other, revising=revising, accumulating=kept)
        stated = [name for name in SINGLE_FACTS if _is_stated(getattr(other, name))]
        if revising:
            filled = [mark for mark in self.filled if mark.partition(":")[2] not in stated]
            return replace(combined, filled=filled)
        own = {
            name: getattr(other, name)
            for name in stated
            if f"{other.main_source}:{name}" in self.filled or not _is_stated(getattr(self, name))
        }
        marks = [f"{other.main_source}:{name}" for name in own]
        return replace(combined, **own, filled=(*self.filled, *marks))

    def _combined(
        self, other: "Facts", *, revising: bool, accumulating: Collection[str]
    ) -> "Facts":
        """Where both state a fact, the other's stands if it is `revising`. Titles all stay."""
        first, second = (other, self) if revising else (self, other)
        singles = {
            name: getattr(first if _is_stated(getattr(first, name)) else second, name)
            for name in SINGLE_FACTS
        }
        return Facts(
            **singles,
            **_best_figures(self, other),
            other_titles=(*self.other_titles, other.title, *other.other_titles, self.title),
            features={
                kind: (*self.features.get(kind, ()), *other.features.get(kind, ()))
                if kind in accumulating
                else first.features.get(kind) or second.features.get(kind, ())
                for kind in STATED_KINDS
            },
            sources=(*self.sources, *other.sources),
            main_source=first.main_source or self.main_source,
            filled=self.filled,
            corrected=self.corrected,
        )

    def differences(self, other: "Facts") -> list[str]:
        """The facts and kinds of feature in which two cleaned descriptions differ."""
        names = [*SINGLE_FACTS, "other_titles"]
        return [name for name in names if getattr(self, name) != getattr(other, name)] + [
            kind for kind in STATED_KINDS if self.features.get(kind) != other.features.get(kind)
        ]

    def keeping_corrections(self, old: "Facts") -> "Facts":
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

    def digest(self) -> int:
        """A number that is the same only for the same facts, and fits a database's bigint."""
        text = repr(vars(self)).encode()
        return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)

    def stored_features(self) -> Mapping[str, Sequence[str]]:
        """The stated features, and the decade."""
        return {**self.features, "decade": [f"{self.year // 10 * 10}s"] if self.year else []}

    def all_features(self) -> list[tuple[str, str]]:
        """The kind and name of each feature that the model learns from."""
        features = {**self.stored_features(), "word": plot_words(self.plot)}
        return [(kind, name) for kind, names in features.items() for name in names]


LIMITS: dict[str, int | range | None] = {
    name: hint.__metadata__[0]
    for name, hint in Facts.__annotations__.items()
    if hasattr(hint, "__metadata__")
}
SINGLE_FACTS = tuple(LIMITS)
# The facts that are kept in the film's own row, under the same names.
FACT_COLUMNS = tuple(
    name for name in Facts.__annotations__ if name not in ("other_titles", "features")
)


def imdb_const(imdb_id: int) -> str:
    """The id as IMDb writes it: tt0078748."""
    return f"tt{imdb_id:07}"


def plot_words(plot: str) -> list[str]:
    return sorted(list(dict.fromkeys(filter(is_plot_word, words(plot))))[:MOST_PLOT_WORDS])


def is_plot_word(word: str) -> bool:
    return 3 <= len(word) <= 30 and word not in _COMMON_WORDS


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
    for text in map(tidy, texts):
        if not text.isprintable() or "  " in text or len(text) > longest:
            text = " ".join(text.split())[:longest].rstrip()
        if text:
            unique.setdefault(text.casefold(), text)
    return list(unique.values())


def _within(value: Any, limit: int | range) -> Any:
    """A text is cut to its limit. A number or a date outside its range counts as unknown."""
    if isinstance(limit, int):
        return tidy(value[:limit])
    number = value.year if isinstance(value, date) else value
    return value if limit.start <= number < limit.stop else None
