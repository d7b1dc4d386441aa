"""Reading filters from a URL. It stands apart so that commands need not import DRF."""

import math
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from filtering.serving.answers import LONGEST_QUESTION, TOO_LONG
from filtering.serving.filters import NO_FILTERS, Fame, Filters

MOST_GENRES = 50


def _genres(source: str, help_text: str) -> serializers.ListField:
    name = serializers.CharField(max_length=200, allow_blank=True)
    return serializers.ListField(
        child=name, source=source, required=False, max_length=MOST_GENRES, help_text=help_text
    )


def _name(help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=200, required=False, help_text=help_text)


def _bound(most: int) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=most, required=False)


def ask_field() -> serializers.CharField:
    return serializers.CharField(
        default="",
        allow_blank=True,
        max_length=LONGEST_QUESTION,
        error_messages={"max_length": TOO_LONG},
        help_text="What you want, in words: `slow Korean thriller`, `like Heat but shorter`.",
    )


class AskSerializer(serializers.Serializer[Any]):
    ask = ask_field()


class FiltersSerializer(serializers.Serializer[Filters]):
    """Reads `Filters` from a URL's query, for pages and API alike."""

    genre = _genres("genres", "Only films with at least one of these genres.")
    not_genre = _genres("without_genres", "No film with any of these genres.")
    country = _name("In English, such as `France`.")
    language = _name("In English, such as `French`.")
    keyword = _name("One of a film's keywords, whole.")
    age = serializers.IntegerField(
        min_value=0,
        max_value=99,
        required=False,
        help_text="Rated for this age. Of films with no rating, only children's films pass.",
    )
    fame = serializers.ChoiceField(
        Fame.choices, required=False, help_text="With 100,000 votes or more, or with fewer."
    )
    unseen = serializers.BooleanField(required=False, help_text="Hide what you have seen.")
    year_from = _bound(9999)
    year_to = _bound(9999)
    runtime_min = _bound(9999)
    runtime_max = _bound(9999)
    watchlist = serializers.BooleanField(source="watchlist_only", required=False)
    library = serializers.BooleanField(
        source="library_only",
        required=False,
        help_text="Only films that you may play on a media server.",
    )
    in_cinemas = serializers.BooleanField(
        source="cinema_only", required=False, help_text="Only films with a coming screening."
    )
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
