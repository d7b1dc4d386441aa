"""Reading the catalogue."""

import math
from collections import defaultdict
from collections.abc import Collection
from typing import Any, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, ForeignKey, ManyToOneRel, Model, QuerySet, Window
from django.db.models.functions import RowNumber
from django.shortcuts import get_object_or_404
from django.utils import timezone

from movierec.movies import years
from movierec.movies.facts import FACT_COLUMNS, STATED_KINDS, Facts
from movierec.movies.models import (
    CatalogueVersion,
    Feature,
    FeatureKind,
    MergedMovie,
    Movie,
    MovieFeature,
    Title,
    age_limit_of,
)

Row = TypeVar("Row", bound=Model)

OFFERED = 60  # features of each kind, in a filter's menu


def catalogue_version() -> int:
    """A number that grows whenever a film is added, changed, listed, merged or deleted."""
    return CatalogueVersion.objects.values_list("number", flat=True).first() or 0


def newest_year() -> int:
    """The year from which "recent" is counted. See `years.newest_year`."""
    out = Movie.objects.listed().filter(year__lte=timezone.localdate().year)
    return math.ceil(years.newest_year(dict(out.values_list("year").annotate(Count("year")))))


def shown_features() -> QuerySet[Feature]:
    """The features that anyone may see: those of listed films."""
    return Feature.objects.filter(film_count__gt=0)


def genres() -> list[Feature]:
    return sorted(shown_features().filter(kind=FeatureKind.GENRE), key=str)


def filter_features() -> dict[str, list[Feature]]:
    """By kind: the genres, and the commonest countries, languages and keywords."""
    kinds = [FeatureKind.GENRE, FeatureKind.COUNTRY, FeatureKind.LANGUAGE, FeatureKind.KEYWORD]
    place = Window(RowNumber(), partition_by="kind", order_by=["-film_count", "id"])
    common = (
        shown_features().filter(kind__in=kinds).annotate(place=place).filter(place__lte=OFFERED)
    )
    found: dict[str, list[Feature]] = {kind: [] for kind in kinds}
    for feature in sorted(common.only("kind", "name"), key=str):
        found[feature.kind].append(feature)
    return found


def genre_id(name: str) -> int | None:
    genre = Feature.objects.filter(kind=FeatureKind.GENRE, name=name)
    return genre.values_list("pk", flat=True).first()


def people() -> QuerySet[Feature]:
    """Directors, writers and actors, those with the most films first."""
    return shown_features().exclude(search_text="").order_by("-film_count", "id")


def features_of(movie: Movie) -> dict[str, list[Feature]]:
    """The film's features by kind, in billing order."""
    found: dict[str, list[Feature]] = {}
    for feature in movie.features.order_by("moviefeature__position", "pk"):
        found.setdefault(feature.kind, []).append(feature)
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
    links = MovieFeature.objects.filter(movie_id__in=movie_ids).order_by("position", "feature")
    for pk, kind, name in links.values_list("movie_id", "feature__kind", "feature__name"):
        if kind in STATED_KINDS:
            features[pk][kind] = (*features[pk].get(kind, ()), name)
    for row in found.values():
        row.update({name: tuple(row[name]) for name in ("sources", "filled", "corrected")})
    return {
        pk: Facts(**row, other_titles=titles[pk], features=features[pk])
        for pk, row in found.items()
    }


def current_ids(movie_ids: Collection[int]) -> dict[int, int]:
    """Each film's id as it is now, after any merges. A deleted film is left out."""
    found = {pk: pk for pk in Movie.objects.filter(pk__in=movie_ids).values_list("pk", flat=True)}
    if gone := set(movie_ids) - found.keys():
        found.update(MergedMovie.objects.filter(pk__in=gone).values_list("pk", "movie_id"))
    return found


def visible_movie(user: AbstractBaseUser | AnonymousUser, pk: int) -> Movie:
    """The film with this id, or the one that it was merged into, or else a 404."""
    movies = Movie.objects.visible_to(user)
    try:
        return movies.get(pk=pk)
    except Movie.DoesNotExist:
        return get_object_or_404(movies, pk__in=MergedMovie.objects.filter(pk=pk).values("movie"))


def within_age_limit(
    rows: QuerySet[Row], *users: AbstractBaseUser | AnonymousUser
) -> QuerySet[Row]:
    """The rows whose `movie` suits all of these people."""
    if age_limit_of(*users) is None:
        return rows
    return rows.filter(movie__in=Movie.objects.suitable_for(*users))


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


def shown_to(user: AbstractBaseUser, rows: QuerySet[Row]) -> QuerySet[Row]:
    """A member's own rows, less those whose `movie` their age limit hides."""
    if age_limit_of(user) is None:
        return rows
    return rows.filter(movie__in=Movie.objects.visible_to(user))
