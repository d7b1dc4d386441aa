"""The shelves of the home page."""

from typing import Any

from django.urls import path
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny

from movierec.api.recommendations import RecommendationSerializer
from movierec.api.serializers import MovieSerializer
from movierec.discovery.shelves import Shelf, ShelfKind, record_shown, shelves


class ShelfSerializer(serializers.Serializer[Shelf]):
    kind = serializers.ChoiceField(ShelfKind.choices)
    title = serializers.CharField()
    liked = MovieSerializer(allow_null=True, help_text="The film behind a `because` shelf.")
    similar_to = MovieSerializer(
        source="source",
        allow_null=True,
        help_text="The film behind a `because` or `watched` shelf.",
    )
    items = RecommendationSerializer(many=True)


class Shelves(ListAPIView[Any]):
    """The home page's shelves. No film is on two, and none is rated, seen or hidden."""

    permission_classes = [AllowAny]
    serializer_class = ShelfSerializer

    def get_queryset(self) -> Any:
        return shelves(self.request.user)

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        if self.request.method == "GET":
            record_shown(self.request.user, page or [])
        return page


urlpatterns = [path("shelves/", Shelves.as_view(), name="shelves")]
