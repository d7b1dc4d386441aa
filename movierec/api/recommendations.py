"""A member's own list."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from filtering import queries, services
from movierec.api.authentication import member
from movierec.api.paging import Paging
from movierec.api.serializers import MovieSerializer, validated


class PageSerializer(serializers.Serializer[Any]):
    page = serializers.IntegerField(min_value=1, max_value=10_000, default=1)
    page_size = serializers.IntegerField(
        min_value=1, max_value=Paging.max_page_size, default=Paging.page_size
    )


class ReasonSerializer(serializers.Serializer[queries.Reason]):
    kind = serializers.CharField(
        help_text="`film` for one that you liked, `watched` for one that you watched, `praised` for"
        " one that you praised in a comment, `friend` for a member whom you follow, or a kind of"
        " feature. These name nothing: `watchlist`, `trending`, `popular`, `new_acclaimed`, `new`,"
        " `acclaimed`, `well_known` and `unexplored`. With `ask`, the first is `example` for a film"
        " that you named, `fits`, `plot` or `mood`."
    )
    id = serializers.IntegerField(allow_null=True, help_text="Of the film, feature or friend.")
    name = serializers.CharField(allow_blank=True)
    text = serializers.CharField(help_text="The reason in words.")


class ChipSerializer(serializers.Serializer[queries.Chip]):
    label = serializers.CharField()  # type: ignore[assignment]
    without = serializers.CharField(allow_blank=True, help_text="`ask`, with this left out.")


class RecommendationSerializer(serializers.Serializer[queries.Recommendation]):
    movie = MovieSerializer()
    rank = serializers.IntegerField()
    predicted_rating = serializers.FloatField(source="estimate.stars", allow_null=True)
    confidence = serializers.ChoiceField(
        queries.CONFIDENCES, source="estimate.confidence", allow_null=True
    )
    reasons = ReasonSerializer(many=True)


class HistoryUseSerializer(serializers.Serializer[Any]):
    used = serializers.IntegerField(help_text="How many of them shaped the list.")
    total = serializers.IntegerField(help_text="Films that you have rated, watched or saved.")


class RecommendationsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(source="total")
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    personal = serializers.BooleanField(
        help_text="False until you have rated, watched or saved a film: these are then popular,"
        " well-liked ones."
    )
    history = HistoryUseSerializer(allow_null=True)
    understood = ChipSerializer(source="chips", many=True)
    results = RecommendationSerializer(source="items", many=True)


class RecommendationsView(APIView):
    @extend_schema(
        parameters=[queries.AskSerializer, queries.FiltersSerializer, PageSerializer],
        responses=RecommendationsSerializer,
    )
    def get(self, request: Request) -> Response:
        """Your best 100 films. Filters and `ask` rank the whole catalogue."""
        user, query = member(request), request.query_params
        page, size = validated(PageSerializer, query).values()
        filters = queries.FiltersSerializer.read(query)
        ask = validated(queries.AskSerializer, query)["ask"]
        picks = queries.recommend(user, filters, (page - 1) * size, size, ask)
        if request.method == "GET":
            services.record_shown(user, picks)

        def link(number: int) -> str:
            return replace_query_param(request.build_absolute_uri(), "page", number)

        links = {
            "next": link(page + 1) if page * size < picks.total else None,
            "previous": link(page - 1) if page > 1 else None,
        }
        return Response(RecommendationsSerializer(picks._asdict() | links).data)


urlpatterns = [path("recommendations/", RecommendationsView.as_view(), name="recommendations")]
