"""The shelves of the home page."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny

from movierec.api.recommendations import RecommendationSerializer, recommendation_row
from movierec.api.serializers import MovieSerializer
from movierec.discovery.shelves import Shelf, ShelfKind, shelves


class ShelfSerializer(serializers.Serializer[Shelf]):
    kind = serializers.ChoiceField(ShelfKind.choices)
    title = serializers.CharField()
    liked = MovieSerializer(allow_null=True, help_text="The film behind a `because` shelf.")
    items = serializers.SerializerMethodField()

    @extend_schema_field(RecommendationSerializer(many=True))
    def get_items(self, shelf: Shelf) -> list[dict[str, Any]]:
        film = MovieSerializer().to_representation
        return [recommendation_row(film(item.movie), *item[1:]) for item in shelf.items]


class Shelves(ListAPIView[Any]):
    """The home page's shelves. No film is on two, and none is rated, seen or hidden."""

    permission_classes = [AllowAny]
    serializer_class = ShelfSerializer

    def get_queryset(self) -> Any:
        return shelves(self.request.user)


urlpatterns = [path("shelves/", Shelves.as_view(), name="shelves")]
