"""Collections: films that fit one name."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.urls import path
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.permissions import AllowAny

from movierec.api.serializers import MovieSerializer
from movierec.discovery import collections
from movierec.discovery.models import Collection
from movierec.movies.models import Movie


class CollectionSerializer(serializers.Serializer[Collection]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    size = serializers.SerializerMethodField()

    def get_size(self, collection: Collection) -> int:
        return collections.films_of(collection, self.context["request"].user).count()


class CollectionOverviewSerializer(serializers.Serializer[collections.CollectionOverview]):
    id = serializers.IntegerField(source="collection.id")
    name = serializers.CharField(source="collection.name")
    size = serializers.IntegerField()
    covers = MovieSerializer(many=True)
    liked = serializers.IntegerField(help_text="How many of its films you rated above 3 stars.")
    watched = serializers.IntegerField(help_text="How many you watched without rating them.")


def collection_or_404(pk: int) -> Collection:
    if found := collections.collection_at(pk):
        return found
    raise Http404


class Collections(ListAPIView[Any]):
    """Every collection, those closest to your taste first."""

    permission_classes = [AllowAny]
    serializer_class = CollectionOverviewSerializer

    def get_queryset(self) -> Any:
        return collections.overviews(self.request.user)


class OneCollection(RetrieveAPIView[Collection]):
    """A collection. Its id is that of its first film, and any of its films' ids finds it too."""

    permission_classes = [AllowAny]
    serializer_class = CollectionSerializer

    def get_object(self) -> Collection:
        return collection_or_404(self.kwargs["pk"])


class CollectionMovies(ListAPIView[Movie]):
    """A collection's films, typical and well-known ones first."""

    permission_classes = [AllowAny]
    serializer_class = MovieSerializer

    def get_queryset(self) -> QuerySet[Movie]:
        return collections.films_of(collection_or_404(self.kwargs["pk"]), self.request.user)


urlpatterns = [
    path("collections/", Collections.as_view(), name="collections"),
    path("collections/<int:pk>/", OneCollection.as_view(), name="collection"),
    path("collections/<int:pk>/movies/", CollectionMovies.as_view(), name="collection_movies"),
]
