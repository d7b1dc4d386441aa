"""One search, filter and sort for a member's ratings, diary, marks and lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from filtering.queries import NO_FILTERS, Filters, FiltersSerializer, predict, rank
from movierec.movies.models import Movie
from movierec.movies.search import LONGEST_QUERY, search
from movierec.ratings.models import LONGEST_TAG, Rating, Viewing, ViewingTag
from movierec.ratings.services import tag_names
from movierec.users.models import User

Viewer = User | AnonymousUser

# Without a sort, rows keep their own order: latest first, or that of their list.
SORTS = {
    "recent": _("Latest"),
    "for_you": _("Best for me"),
    "predicted": _("Predicted stars"),
    "highest": _("My highest rating"),
    "lowest": _("My lowest rating"),
    "best": _("Best rated"),
    "newest": _("Newest"),
    "oldest": _("Oldest"),
    "shortest": _("Shortest"),
    "title": _("Title"),
}
MODEL_SORTS = ("for_you", "predicted")
RATING_SORTS = ("highest", "lowest")
FILM_ORDERS = {
    "best": F("movie__acclaim").desc(),
    "newest": F("movie__year").desc(nulls_last=True),
    "oldest": F("movie__year").asc(nulls_last=True),
    "shortest": F("movie__runtime").asc(nulls_last=True),
    "title": F("movie__sort_key").asc(),
}


@dataclass(frozen=True)
class LibraryQuery:
    text: str = ""
    tag: str = ""
    sort: str = ""
    filters: Filters = NO_FILTERS

    @property
    def narrows(self) -> bool:
        return bool(self.text or self.tag or self.filters.narrows)


class LibraryQuerySerializer(serializers.Serializer[LibraryQuery]):
    q = serializers.CharField(
        source="text",
        required=False,
        max_length=LONGEST_QUERY,
        help_text="A title, or the name of a director, writer or actor.",
    )
    tag = serializers.CharField(
        required=False, max_length=LONGEST_TAG, help_text="A tag that you gave a viewing."
    )
    sort = serializers.ChoiceField(list(SORTS), required=False)

    @classmethod
    def read(cls, query: QueryDict) -> LibraryQuery:
        """Read these and the filters from a URL. Raises DRF's ValidationError for a bad value."""
        filters = FiltersSerializer.read(query)
        if query.keys().isdisjoint(cls._declared_fields):
            return LibraryQuery(filters=filters)
        form = cls(data=query)
        form.is_valid(raise_exception=True)
        return LibraryQuery(**form.validated_data, filters=filters)


@dataclass
class RankedRows:
    """Rows in an order that the database doesn't know, of which only one page is read."""

    rows: QuerySet[Any]
    keys: Sequence[tuple[Any, int]]  # The primary key and the film's id of each row, in order.

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, part: slice) -> list[Any]:
        keys = self.keys[part]
        found = {row.pk: row for row in self.rows.filter(movie__in=[movie for _, movie in keys])}
        return [found[pk] for pk, _ in keys if pk in found]


def browse(rows: QuerySet[Any], user: Viewer, query: LibraryQuery) -> QuerySet[Any] | RankedRows:
    """Narrow and sort any ordered rows that have a `movie`. Ties keep the order that they had."""
    rows = narrow(rows, user, query)
    if query.sort in MODEL_SORTS:
        keys = list(rows.values_list("pk", "movie_id"))
        places = _places(user, list(dict.fromkeys(movie for _, movie in keys)), query.sort)
        return RankedRows(rows, sorted(keys, key=lambda key: places[key[1]]))
    if query.sort in RATING_SORTS:
        own = Rating.objects.filter(user=user.pk or 0, movie=OuterRef("movie"))
        stars = F("half_stars") if rows.model is Rating else Subquery(own.values("half_stars"))
        first = (stars.desc if query.sort == "highest" else stars.asc)(nulls_last=True)
    elif query.sort in FILM_ORDERS:
        first = FILM_ORDERS[query.sort]
    elif query.sort == "recent" and hasattr(rows.model, "added_at"):
        first = F("added_at").desc()
    else:
        return rows
    return rows.order_by(first, *rows.query.order_by)


def narrow(rows: QuerySet[Any], user: Viewer, query: LibraryQuery) -> QuerySet[Any]:
    user_id = user.pk or 0
    if query.filters.narrows:
        movies = Movie.objects.filter(pk__in=rows.values("movie"))
        rows = rows.filter(movie__in=query.filters.apply(movies, [user_id]))
    if query.tag:
        tags = ViewingTag.objects.filter(viewing__user=user_id, name__in=tag_names([query.tag]))
        if rows.model is Viewing:
            rows = rows.filter(pk__in=tags.values("viewing"))
        else:
            rows = rows.filter(movie__in=tags.values("viewing__movie"))
    if query.text:
        found = set(search(query.text, user, limit=None, people=0).results.ids)
        rows = rows.filter(movie__in=found.intersection(rows.values_list("movie_id", flat=True)))
    return rows


def _places(user: Viewer, movie_ids: list[int], sort: str) -> Mapping[int, float]:
    """A number for each film, lowest for the best. Films that the model can't judge come last."""
    if sort == "for_you":
        return {pk: place for place, pk in enumerate(rank(user, movie_ids))}
    estimates = predict(user, movie_ids)
    return {pk: -estimates[pk].stars if pk in estimates else 0 for pk in movie_ids}
