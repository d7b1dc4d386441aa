"""Reading the catalogue."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import (
    Case,
    ForeignKey,
    ManyToOneRel,
    Model,
    OrderBy,
    OuterRef,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, NullIf, StrIndex
from django.db.models.lookups import IsNull, Range
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from movierec.movies.facts import FACT_COLUMNS, STATED_KINDS, Facts
from movierec.movies.genres import GENRES, genre_name
from movierec.movies.models import (
    CatalogueVersion,
    Feature,
    FeatureKind,
    MergedMovie,
    Movie,
    MovieFeature,
    MovieQuerySet,
    Title,
    year_or,
)
from movierec.movies.titles import YEARS, title_key

K = TypeVar("K")

# What stands for an unknown year, so that such films come last.
UNKNOWN_YEARS = {"newest": 0, "oldest": 9999}
# Each has an index in Movie.Meta.
ORDERS: dict[str, list[str | OrderBy]] = {
    "popular": ["-rating_count", "-popularity", "id"],
    "best": ["-acclaim", "id"],
    "newest": [year_or(UNKNOWN_YEARS["newest"]).desc(), "id"],
    "oldest": [year_or(UNKNOWN_YEARS["oldest"]).asc(), "id"],
    "title": ["sort_key", "id"],
    "added": ["-id"],
}
SORTS = {
    "popular": _("Most rated"),
    "best": _("Best rated"),
    "newest": _("Newest"),
    "oldest": _("Oldest"),
    "title": _("Title"),
    "added": _("Recently added"),
}
# Up to this many films are quicker fetched and sorted than met while walking a sorted index.
FEW = 150


@dataclass(frozen=True)
class Selection:
    """Films that have all of these genres, are of these years, and have this feature."""

    genres: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    feature_id: int | None = None

    def narrow(self, movies: MovieQuerySet) -> MovieQuerySet:
        """In terms that let the database use any index."""
        for links in self._links():
            movies = movies.filter(pk__in=links.values("movie"))
        return self.within_years(movies)

    def sift(self, movies: MovieQuerySet) -> MovieQuerySet:
        """The same, as tests of one film at a time.

        No index serves a test for NULL of an expression, and planners expect nearly every row to
        pass it. So they walk the index of the order, and stop when a page is full.
        """
        if self.years:
            dated = Case(When(year__range=self.years, then=1))
            movies = movies.filter(IsNull(dated, False))
        names = set(map(genre_name, self.genres))
        # Our own genres are plain enough to be looked for in the film's list of them, as text.
        for name in sorted(names & GENRES.keys()):
            at = StrIndex(Cast("genres", TextField()), Value(f'"{name}"'))
            movies = movies.filter(IsNull(NullIf(at, 0), False))
        for links in replace(self, genres=tuple(names - GENRES.keys()))._links():
            link = Subquery(links.filter(movie=OuterRef("pk")).values("movie"))
            movies = movies.filter(IsNull(link, False))
        return movies

    def within_years(self, movies: MovieQuerySet, unknown: int = 0) -> MovieQuerySet:
        return movies.filter(Range(year_or(unknown), self.years)) if self.years else movies

    @property
    def years(self) -> tuple[int, int] | None:
        if self.year_from is None and self.year_to is None:
            return None
        last = YEARS[-1] if self.year_to is None else min(self.year_to, YEARS[-1])
        return max(self.year_from or 0, YEARS[0]), last

    def _links(self) -> list[QuerySet[MovieFeature]]:
        genres = Feature.objects.filter(kind=FeatureKind.GENRE).values("pk")
        features: list[Subquery | int] = [
            Subquery(genres.filter(name=genre_name(name))) for name in self.genres
        ]
        features += [self.feature_id] if self.feature_id else []
        return [MovieFeature.objects.filter(feature=feature) for feature in features]


@dataclass
class Catalogue:
    """A selection of the listed films in order, for a paginator: it can be counted and sliced."""

    selection: Selection
    sort: str = "popular"

    @cached_property
    def size(self) -> int:
        return _count(self.selection, catalogue_version(), int(time.monotonic() / 60))

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> list[Movie]:
        selection, movies = self.selection, Movie.objects.listed()
        if self.sort in UNKNOWN_YEARS and selection.years:
            movies = selection.within_years(movies, UNKNOWN_YEARS[self.sort])
        movies = selection.sift(movies) if self.size > FEW else selection.narrow(movies)
        return list(movies.order_by(*ORDERS[self.sort])[part])


def catalogue_version() -> int:
    """A number that grows whenever a film is added, changed, listed, merged or deleted."""
    return CatalogueVersion.objects.values_list("number", flat=True).first() or 0


@lru_cache(maxsize=512)
def _count(selection: Selection, version: object, minute: int) -> int:
    """Counting takes longer than the rest of a page, so a count lasts until a film changes. A
    deleted film leaves no date behind, hence the minute."""
    return selection.narrow(Movie.objects.listed()).count()


def in_order(movies: Collection[Movie], sort: str) -> list[Movie]:
    return list(Movie.objects.filter(pk__in=[movie.pk for movie in movies]).order_by(*ORDERS[sort]))


def films_with(feature: Feature, sort: str = "popular") -> Catalogue:
    return Catalogue(Selection(feature_id=feature.pk), sort)


def shown_features() -> QuerySet[Feature]:
    """The features that anyone may see: those of listed films, less plot words."""
    return Feature.objects.filter(film_count__gt=0).exclude(kind=FeatureKind.WORD)


def genres() -> list[Feature]:
    found = Feature.objects.filter(kind=FeatureKind.GENRE).order_by("name")
    return [genre for genre in found if genre.film_count]


def people() -> QuerySet[Feature]:
    """Directors and actors, those with the most films first."""
    return (
        Feature.objects.filter(film_count__gt=0)
        .exclude(search_text="")
        .order_by("-film_count", "id")
    )


def features_of(movie: Movie) -> dict[str, list[Feature]]:
    """The film's features by kind, in billing order, less plot words."""
    links = MovieFeature.objects.filter(movie=movie).exclude(feature__kind=FeatureKind.WORD)
    found: dict[str, list[Feature]] = {}
    for link in links.select_related("feature").order_by("position"):
        found.setdefault(link.feature.kind, []).append(link.feature)
    return found


def other_titles(movie: Movie) -> list[str]:
    return list(movie.titles.filter(main=False).order_by("pk").values_list("text", flat=True))


def facts_of(movie_ids: Collection[int], *, lock: bool = False) -> dict[int, Facts]:
    movies = Movie.objects.filter(pk__in=movie_ids).order_by("pk")
    if lock:
        movies = movies.select_for_update(no_key=True)
    rows: Any = movies.values("id", *FACT_COLUMNS)
    found = {row.pop("id"): row for row in rows}
    titles: dict[int, tuple[str, ...]] = defaultdict(tuple)
    others = Title.objects.filter(movie_id__in=movie_ids, main=False).order_by("pk")
    for pk, text in others.values_list("movie_id", "text"):
        titles[pk] += (text,)
    features: dict[int, dict[str, tuple[str, ...]]] = defaultdict(dict)
    links = MovieFeature.objects.filter(movie_id__in=movie_ids).order_by("position")
    for pk, kind, name in links.values_list("movie_id", "feature__kind", "feature__name"):
        if kind in STATED_KINDS:
            features[pk][kind] = (*features[pk].get(kind, ()), name)
    for row in found.values():
        row.update(sources=tuple(row["sources"]), corrected=tuple(row["corrected"]))
    return {
        pk: Facts(**row, other_titles=titles[pk], features=features[pk])
        for pk, row in found.items()
    }


def lookalikes(films: Mapping[K, Facts]) -> dict[K, list[Movie]]:
    """The catalogue's films, listed or not, that each of these may be, the likeliest first: those
    with its IMDb id, and those with no other that share a title and are within a year."""
    keys = {
        each: {title_key(title) for title in [facts.title, *facts.other_titles]}
        for each, facts in films.items()
    }
    titles = Title.objects.filter(key__in=set().union(*keys.values())).select_related("movie")
    named = [(title.key, title.movie) for title in titles]
    imdb_ids = {facts.imdb_id for facts in films.values() if facts.imdb_id}
    same_id = list(Movie.objects.filter(imdb_id__in=imdb_ids).order_by("pk"))
    found = {}
    for each, facts in films.items():
        gaps = {
            movie: abs(movie.year - facts.year) if movie.year and facts.year else 0.5
            for key, movie in named
            if key in keys[each] and not (movie.imdb_id and facts.imdb_id)
        }
        near = sorted((m for m in gaps if gaps[m] <= 1), key=lambda m: (gaps[m], m.pk))
        found[each] = [movie for movie in same_id if movie.imdb_id == facts.imdb_id] + near
    return found


def current_ids(movie_ids: Collection[int]) -> dict[int, int]:
    """Each film's id as it is now, after any merges. A deleted film is left out."""
    found = {pk: pk for pk in Movie.objects.filter(pk__in=movie_ids).values_list("pk", flat=True)}
    if gone := set(movie_ids) - found.keys():
        found.update(MergedMovie.objects.filter(pk__in=gone).values_list("pk", "movie_id"))
    return found


def visible_movie(user: AbstractBaseUser | AnonymousUser, pk: int) -> Movie:
    """The film with this id, or the one that it was merged into, or else a 404."""
    movies = Movie.objects.visible_to(user)
    merged = MergedMovie.objects.filter(pk=pk).values("movie_id")
    return movies.filter(pk=pk).first() or get_object_or_404(movies, pk__in=merged)


def references(model: type[Model] = Movie) -> list["ForeignKey[Any, Any]"]:
    """Each key by which people's or data sets' rows point to a film, in whatever app.

    A model that only describes a film, and is no loss without it, sets `describes_film`.
    """
    return [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel)
        and not getattr(relation.related_model, "describes_film", False)
    ]
