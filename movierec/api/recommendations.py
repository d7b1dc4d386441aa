"""A member's own list."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from filtering.serving.filters import FiltersSerializer
from filtering.serving.recommendations import explained, pick
from filtering.serving.taste import Estimate, Reason
from movierec.api.authentication import member
from movierec.api.paging import Paging
from movierec.api.serializers import MovieSerializer, listed_movies, validated


class PageSerializer(serializers.Serializer[Any]):
    page = serializers.IntegerField(min_value=1, max_value=10_000, default=1)
    page_size = serializers.IntegerField(
        min_value=1, max_value=Paging.max_page_size, default=Paging.page_size
    )


class ReasonSerializer(serializers.Serializer[Reason]):
    kind = serializers.CharField(help_text="`film` for one that you rated, or a kind of feature.")
    id = serializers.IntegerField()
    name = serializers.CharField()


class RecommendationSerializer(serializers.Serializer[Any]):
    """Describes the rows that `recommendation_row` builds."""

    movie = MovieSerializer()
    rank = serializers.IntegerField()
    predicted_rating = serializers.FloatField(allow_null=True)
    confidence = serializers.ChoiceField(["low", "medium", "high"], allow_null=True)
    reasons = ReasonSerializer(many=True)


class RecommendationsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    personal = serializers.BooleanField(
        help_text="False until you have rated a film: these are then popular, well-liked ones."
    )
    results = RecommendationSerializer(many=True)


def recommendation_row(
    movie: dict[str, Any], rank: int, estimate: Estimate | None, reasons: list[Reason]
) -> dict[str, Any]:
    # By hand, since a serializer would take longer than all the rest of the request.
    return {
        "movie": movie,
        "rank": rank,
        "predicted_rating": estimate and estimate.stars,
        "confidence": estimate and estimate.confidence,
        "reasons": [{"kind": kind, "id": pk, "name": name} for kind, pk, name in reasons],
    }


class RecommendationsView(APIView):
    @extend_schema(
        parameters=[FiltersSerializer, PageSerializer], responses=RecommendationsSerializer
    )
    def get(self, request: Request) -> Response:
        """Your best 100 films. Filters rank the whole catalogue."""
        query = request.query_params
        page, size = 1, Paging.page_size
        if "page" in query or "page_size" in query:
            page, size = validated(PageSerializer, query).values()
        offset = (page - 1) * size
        picks = pick(member(request), FiltersSerializer.read(query), offset, size)
        movies = listed_movies(picks.ids)
        url = request.build_absolute_uri()
        return Response(
            {
                "count": picks.total,
                "next": replace_query_param(url, "page", page + 1)
                if offset + size < picks.total
                else None,
                "previous": replace_query_param(url, "page", page - 1) if page > 1 else None,
                "personal": picks.personal,
                "results": [
                    recommendation_row(movies[pk], rank, *explained(picks, pk))
                    for rank, pk in enumerate(picks.ids, offset + 1)
                    if pk in movies
                ],
            }
        )


urlpatterns = [path("recommendations/", RecommendationsView.as_view(), name="recommendations")]
