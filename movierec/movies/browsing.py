"""Filtered and sorted lists of films, for a paginator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import (
    Case,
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
from django.utils.translation import gettext_lazy as _

from movierec.movies.genres import GENRES, genre_name
from movierec.movies.models import (
    CARD_FIELDS,
    Movie,
    MovieFeature,
    MovieQuerySet,
    age_limit_of,
    year_or,
)
from movierec.movies.queries import genre_id
from movierec.movies.titles import YEARS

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
MOST_IDS_A_QUERY = 10_000


@dataclass(frozen=True)
class Selection:
    """Films that have all of these genres, are of these years, and have this feature."""

    genres: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    feature_id: int | None = None
    within: QuerySet[Any, Any] | None = None  # A query for the only film ids that may pass.

    def narrow(self, movies: MovieQuerySet) -> MovieQuerySet:
        """In terms that let the database use any index."""
        for links in self._links:
            movies = movies.filter(pk__in=links.values("movie"))
        if self.within is not None:
            movies = movies.filter(pk__in=self.within)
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
        for links in replace(self, genres=tuple(names - GENRES.keys()))._links:
            link = Subquery(links.filter(movie=OuterRef("pk")).values("movie"))
            movies = movies.filter(IsNull(link, False))
        return movies if self.within is None else movies.filter(pk__in=self.within)

    def among(self, ids: Sequence[int], sort: str = "") -> list[int]:
        """Those of these films that pass, in their own order or by `sort`."""
        movies = Movie.objects.all()
        movies = self.sift(movies.with_ids(ids) if len(ids) <= MOST_IDS_A_QUERY else movies)
        passing = movies.order_by(*ORDERS.get(sort, [])).values_list("pk", flat=True)
        ordered, wanted = (passing, set(ids)) if sort else (ids, set(passing))
        return [pk for pk in ordered if pk in wanted]

    def within_years(self, movies: MovieQuerySet, unknown: int = 0) -> MovieQuerySet:
        return movies.filter(Range(year_or(unknown), self.years)) if self.years else movies

    @property
    def years(self) -> tuple[int, int] | None:
        if self.year_from is None and self.year_to is None:
            return None
        last = YEARS[-1] if self.year_to is None else min(self.year_to, YEARS[-1])
        return max(self.year_from or 0, YEARS[0]), last

    @cached_property
    def _links(self) -> list[QuerySet[MovieFeature]]:
        features = [genre_id(genre_name(name)) or 0 for name in self.genres]
        features += [self.feature_id] if self.feature_id else []
        return [MovieFeature.objects.filter(feature=feature) for feature in features]


@dataclass
class Catalogue:
    """A selection of the listed films that someone may see, in order."""

    user: AbstractBaseUser | AnonymousUser
    selection: Selection
    sort: str = "popular"
    listed_count: int | None = None  # How many listed films pass, if the caller knows already.

    @cached_property
    def size(self) -> int:
        if self.listed_count is not None and age_limit_of(self.user) is None:
            return self.listed_count
        return self.selection.narrow(self._movies()).count()

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> list[Movie]:
        selection, movies = self.selection, self._movies()
        if self.sort in UNKNOWN_YEARS and selection.years:
            movies = selection.within_years(movies, UNKNOWN_YEARS[self.sort])
        movies = selection.sift(movies) if self.size > FEW else selection.narrow(movies)
        return list(movies.only(*CARD_FIELDS).order_by(*ORDERS[self.sort])[part])

    def _movies(self) -> MovieQuerySet:
        return Movie.objects.visible_to(self.user, unlisted=False)


@dataclass
class MovieList:
    """Films in a given order, of which only the slice that is shown is read."""

    ids: Sequence[int]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, part: slice) -> list[Movie]:
        movies = Movie.objects.only(*CARD_FIELDS).in_bulk(self.ids[part])
        return [movies[pk] for pk in self.ids[part] if pk in movies]
