"""My taste."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.serializers import validated
from movierec.discovery.profile import (
    LINK_KINDS,
    FeatureLink,
    FilmGroup,
    TasteProfile,
    links_of_kind,
    profile,
    switchable_features,
)
from movierec.ratings.services import set_muted


class FilmGroupSerializer(serializers.Serializer[FilmGroup]):
    name = serializers.CharField()
    films = serializers.IntegerField()
    mean = serializers.FloatField(allow_null=True, help_text="Null if you rated none of them.")


class FeatureLinkSerializer(serializers.Serializer[FeatureLink]):
    id = serializers.IntegerField(source="feature.id", help_text="The feature's.")
    kind = serializers.CharField(source="feature.kind")
    name = serializers.CharField(source="feature.name")
    strength = serializers.FloatField(help_text="From 0 to 1.")
    rated = serializers.IntegerField(help_text="How many films with it you have rated.")
    liked = serializers.IntegerField(help_text="How many of those you gave over 3 stars.")
    watched = serializers.IntegerField(help_text="How many more you watched without rating them.")
    muted = serializers.BooleanField(help_text="Whether you have switched it off.")


class TasteSerializer(serializers.Serializer[TasteProfile]):
    films = serializers.IntegerField()
    mean = serializers.FloatField(allow_null=True)
    watched = serializers.IntegerField(help_text="How many films you watched without rating them.")
    histogram = serializers.ListField(
        child=serializers.IntegerField(), help_text="How many ratings of 0.5, 1, … 5 stars."
    )
    genres = FilmGroupSerializer(many=True)
    decades = FilmGroupSerializer(many=True)
    links = FeatureLinkSerializer(
        many=True, help_text="The strongest of each kind, and all that are off."
    )


class MyTaste(APIView):
    @extend_schema(responses=TasteSerializer)
    def get(self, request: Request) -> Response:
        """Your ratings summed up, and the features that you lean towards."""
        return Response(TasteSerializer(profile(member(request))).data)


class LinkKindSerializer(serializers.Serializer[None]):
    kind = serializers.ChoiceField(LINK_KINDS)


@extend_schema(parameters=[LinkKindSerializer])
class Links(ListAPIView[Any]):
    """Your links of one kind, the strongest first."""

    serializer_class = FeatureLinkSerializer

    def get_queryset(self) -> Any:
        kind = validated(LinkKindSerializer, self.request.query_params)["kind"]
        return links_of_kind(member(self.request), kind)


class MutedLink(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Switch off your link to this feature."""
        return self._set(request, pk, muted=True)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Switch it on again."""
        return self._set(request, pk, muted=False)

    def _set(self, request: Request, pk: int, *, muted: bool) -> Response:
        feature = get_object_or_404(switchable_features(member(request)), pk=pk)
        set_muted(user=member(request), feature=feature, muted=muted)
        return Response(status=204)


urlpatterns = [
    path("taste/", MyTaste.as_view(), name="taste"),
    path("taste/links/", Links.as_view(), name="taste_links"),
    path("taste/muted/<int:pk>/", MutedLink.as_view(), name="muted_link"),
]
