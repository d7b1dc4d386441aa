"""What a member can narrow their recommendations by."""

import math
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from movierec.movies.genres import genre_name
from movierec.movies.models import Feature, FeatureKind, Movie, MovieFeature

MOST_GENRES = 50


@dataclass(frozen=True)
class Filters:
    genres: tuple[str, ...] = ()  # a film needs any one of these
    without_genres: tuple[str, ...] = ()
    year_from: int | None = None
    year_to: int | None = None
    runtime_min: int | None = None
    runtime_max: int | None = None
    watchlist_only: bool = False
    adventure: float = 0  # from familiar (0) to adventurous (1)

    def __bool__(self) -> bool:
        return self != Filters()

    @property
    def narrows(self) -> bool:
        """Whether it leaves any film out. The adventure control only changes the order."""
        return bool(replace(self, adventure=0))

    def apply(self, movies: QuerySet[Movie]) -> QuerySet[Movie]:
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
        return movies.filter(**{name: at for name, at in bounds.items() if at is not None})


NO_FILTERS = Filters()


def _films_of(genres: tuple[str, ...]) -> QuerySet[Any, Any]:
    features = Feature.objects.filter(kind=FeatureKind.GENRE, name__in=map(genre_name, genres))
    return MovieFeature.objects.filter(feature__in=features).values("movie_id")


def _genres(source: str, help_text: str) -> serializers.ListField:
    name = serializers.CharField(max_length=200, allow_blank=True)
    return serializers.ListField(
        child=name, source=source, required=False, max_length=MOST_GENRES, help_text=help_text
    )


def _bound(most: int) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=most, required=False)


class FiltersSerializer(serializers.Serializer[Filters]):
    """Reads `Filters` from a URL's query, for pages and API alike."""

    genre = _genres("genres", "Only films with at least one of these genres.")
    not_genre = _genres("without_genres", "No film with any of these genres.")
    year_from = _bound(9999)
    year_to = _bound(9999)
    runtime_min = _bound(9999)
    runtime_max = _bound(9999)
    watchlist = serializers.BooleanField(source="watchlist_only", required=False)
    adventure = serializers.FloatField(
        min_value=0, max_value=1, required=False, help_text="From familiar (0) to adventurous (1)."
    )

    @classmethod
    def read(cls, query: QueryDict) -> Filters:
        """Raises DRF's ValidationError for a bad value."""
        if query.keys().isdisjoint(cls._declared_fields):
            return NO_FILTERS
        form = cls(data=query)
        form.is_valid(raise_exception=True)
        return form.validated_data

    def validate_adventure(self, value: float) -> float:
        if math.isnan(value):
            raise serializers.ValidationError(_("Give a number from 0 to 1."))
        return value

    def validate(self, attrs: dict[str, Any]) -> Filters:
        """`validated_data` is a `Filters`."""
        for name in ("genres", "without_genres"):
            attrs[name] = tuple(sorted(filter(None, set(attrs.get(name, [])))))
        return Filters(**attrs)
