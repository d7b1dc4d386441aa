"""What the endpoints of the library and of a list share: their search, filters and sort."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from filtering.queries import FiltersSerializer, predict
from movierec.discovery.library import MODEL_SORTS, LibraryQuerySerializer, browse


class BrowsedSerializer(serializers.Serializer[Any]):
    predicted_rating = serializers.FloatField(
        read_only=True,
        required=False,
        help_text="Given with `sort=predicted` or `sort=for_you`, where the model has one.",
    )


class BrowsingView(ListAPIView[Any]):
    @extend_schema(parameters=[LibraryQuerySerializer, FiltersSerializer])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        query = LibraryQuerySerializer.read(request.query_params)
        rows: QuerySet[Any] = self.get_queryset()
        page = self.paginate_queryset(browse(rows, request.user, query)) or []  # type: ignore[arg-type]
        if query.sort in MODEL_SORTS:
            estimates = predict(request.user, [row.movie_id for row in page])
            for row in page:
                if row.movie_id in estimates:
                    row.predicted_rating = estimates[row.movie_id].stars
        return self.get_paginated_response(self.get_serializer(page, many=True).data)
