"""Reading the catalogue."""

from collections import defaultdict
from collections.abc import Collection
from operator import attrgetter
from typing import Any, TypeVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db.models import (
    F,
    ForeignKey,
    ManyToOneRel,
    Model,
    QuerySet,
)
from django.shortcuts import get_object_or_404

from movierec.core.sql import CompiledQuery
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

_VERSION = CompiledQuery(CatalogueVersion.objects.values_list("number"))
_GENRES = CompiledQuery(Feature.objects.filter(kind=FeatureKind.GENRE))
_OTHER_TITLES = CompiledQuery(Title.objects.filter(main=False).values_list("pk", "movie", "text"))
_CREDITS = CompiledQuery(
    Feature.objects.exclude(kind=FeatureKind.WORD).annotate(
        film=F("moviefeature__movie"), position=F("moviefeature__position")
    )
)


def catalogue_version() -> int:
    """A number that grows whenever a film is added, changed, listed, merged or deleted."""
    return next((number for (number,) in _VERSION.rows()), 0)


def shown_features() -> QuerySet[Feature]:
    """The features that anyone may see: those of listed films, less plot words."""
    return Feature.objects.filter(film_count__gt=0).exclude(kind=FeatureKind.WORD)


def genres() -> list[Feature]:
    return sorted((genre for genre in _GENRES.instances() if genre.film_count), key=str)


def genre_id(name: str) -> int | None:
    return next((pk for pk, *_others in _GENRES.rows(name=[name])), None)


def people() -> QuerySet[Feature]:
    """Directors, writers and actors, those with the most films first."""
    return (
        Feature.objects.filter(film_count__gt=0)
        .exclude(search_text="")
        .order_by("-film_count", "id")
    )


def features_of(movie: Movie) -> dict[str, list[Feature]]:
    """The film's features by kind, in billing order, less plot words."""
    found: dict[str, list[Feature]] = {}
    for feature in sorted(_CREDITS.instances(film=[movie.pk]), key=attrgetter("position", "pk")):
        found.setdefault(feature.kind, []).append(feature)
    return found


def other_titles(movie: Movie) -> list[str]:
    return [text for _pk, _movie, text in sorted(_OTHER_TITLES.rows(movie=[movie.pk]))]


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
    links = links.exclude(feature__kind=FeatureKind.WORD)
    for pk, kind, name in links.values_list("movie_id", "feature__kind", "feature__name"):
        if kind in STATED_KINDS:
            features[pk][kind] = (*features[pk].get(kind, ()), name)
    for row in found.values():
        row.update(sources=tuple(row["sources"]), corrected=tuple(row["corrected"]))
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
