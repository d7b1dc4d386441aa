"""What any list of films can be narrowed by."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Q, QuerySet, TextChoices
from django.utils.translation import gettext_lazy as _

from movierec.cinemas.queries import showing_ids
from movierec.media.libraries.queries import playable_by_all
from movierec.movies import coverage
from movierec.movies.browsing import Selection
from movierec.movies.genres import genre_name
from movierec.movies.models import Feature, FeatureKind, Movie, MovieFeature, MovieQuerySet
from movierec.ratings.models import MarkKind
from movierec.ratings.queries import marked_ids, seen_ids

WELL_KNOWN_VOTES = 100_000
NOT_FOR_CHILDREN = ("Horror", "Thriller", "War")


class Fame(TextChoices):
    FAMOUS = "famous", _("Well known")
    LESSER = "lesser", _("Less known")


@dataclass(frozen=True)
class Filters:
    genres: tuple[str, ...] = ()  # a film needs any one of these
    without_genres: tuple[str, ...] = ()
    country: str = ""
    language: str = ""
    keyword: str = ""
    year_from: int | None = None
    year_to: int | None = None
    runtime_min: int | None = None
    runtime_max: int | None = None
    age: int | None = None  # rated for this age, or else a children's film with no rating
    fame: str = ""
    unseen: bool = False
    watchlist_only: bool = False
    library_only: bool = False
    cinema_only: bool = False
    adventure: float = 0  # from familiar (0) to adventurous (1)

    def __bool__(self) -> bool:
        return self != Filters()

    @property
    def narrows(self) -> bool:
        """Whether it leaves any film out. The adventure control only changes the order."""
        return bool(replace(self, adventure=0))

    def apply(self, movies: MovieQuerySet, user_ids: Collection[int]) -> MovieQuerySet:
        """The films that pass, for these members or a visitor. An unknown year or runtime fails."""
        bounds = {
            "year__gte": self.year_from,
            "year__lte": self.year_to,
            "runtime__gte": self.runtime_min,
            "runtime__lte": self.runtime_max,
        }
        tests = [Q((name, at)) for name, at in bounds.items() if at is not None]
        if self.genres:
            tests.append(_of_genres(self.genres))
        if self.without_genres:
            tests.append(~_of_genres(self.without_genres))
        for kind in (FeatureKind.COUNTRY, FeatureKind.LANGUAGE, FeatureKind.KEYWORD):
            if name := getattr(self, kind):
                tests.append(having(Feature.objects.filter(kind=kind, name__iexact=name)))
        if self.age is not None:
            unrated = Q(_of_genres(["Children"]), ~_of_genres(NOT_FOR_CHILDREN), minimum_age=None)
            tests.append(Q(minimum_age__lte=self.age) | unrated)
        if self.fame:
            famous = Q(popularity__gte=WELL_KNOWN_VOTES)
            tests.append(famous if self.fame == Fame.FAMOUS else ~famous)
        if self.unseen and user_ids:
            tests.append(~Q(pk__in=seen_ids(user_ids)))
        if self.watchlist_only:
            tests.append(Q(pk__in=marked_ids(user_ids, MarkKind.WATCHLIST)))
        if self.library_only:
            tests.append(playable_by_all(user_ids or [0]))
        if self.cinema_only:
            tests.append(Q(pk__in=showing_ids()))
        return movies.filter(*tests) if tests else movies

    def gaps(self, *, people: bool = False) -> list[str]:
        """What the catalogue lacks for these filters, to explain an empty result."""
        runtime = self.runtime_min is not None or self.runtime_max is not None
        return coverage.gaps(
            runtime=runtime, genres=bool(self.genres), people=people, year_from=self.year_from
        )

    def as_selection(self, user_ids: Collection[int]) -> Selection:
        """For browsing the catalogue, whose indexes serve years and a single genre directly."""
        genres = self.genres if len(self.genres) == 1 else ()
        rest = replace(self, year_from=None, year_to=None, genres=() if genres else self.genres)
        within = rest.apply(Movie.objects.all(), user_ids).values("pk") if rest.narrows else None
        return Selection(genres, self.year_from, self.year_to, within=within)


NO_FILTERS = Filters()


def having(features: QuerySet[Any] | Collection[int]) -> Q:
    """The films that have any of these features."""
    return Q(pk__in=MovieFeature.objects.filter(feature__in=features).values("movie_id"))


def _of_genres(genres: Collection[str]) -> Q:
    names = [genre_name(name) for name in genres]
    return having(Feature.objects.filter(kind=FeatureKind.GENRE, name__in=names))
