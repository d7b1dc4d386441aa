"""What a member can narrow their recommendations by."""

from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet

from movierec.movies.genres import genre_name
from movierec.movies.models import MovieFeature, MovieQuerySet
from movierec.movies.queries import genre_id


@dataclass(frozen=True)
class Filters:
    genres: tuple[str, ...] = ()  # a film needs any one of these
    without_genres: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    runtime_min: int | None = None
    runtime_max: int | None = None
    watchlist_only: bool = False
    library_only: bool = False
    adventure: float = 0  # from familiar (0) to adventurous (1)

    def __bool__(self) -> bool:
        return self != Filters()

    @property
    def narrows(self) -> bool:
        """Whether it leaves any film out. The adventure control only changes the order."""
        return bool(replace(self, adventure=0))

    def apply(self, movies: MovieQuerySet) -> MovieQuerySet:
        """The films that pass the filters on their facts. An unknown year or runtime fails."""
        if self.genres:
            movies = movies.filter(pk__in=_films_of(self.genres))
        if self.without_genres:
            movies = movies.exclude(pk__in=_films_of(self.without_genres))
        bounds = {
            "year__gte": self.year_from,
            "year__lte": self.year_to,
            "runtime__gte": self.runtime_min,
            "runtime__lte": self.runtime_max,
        }
        given = {name: at for name, at in bounds.items() if at is not None}
        return movies.filter(**given) if given else movies


NO_FILTERS = Filters()


def _films_of(genres: tuple[str, ...]) -> QuerySet[Any, Any]:
    features = [pk for name in genres if (pk := genre_id(genre_name(name)))]
    return MovieFeature.objects.filter(feature__in=features).values("movie_id")
