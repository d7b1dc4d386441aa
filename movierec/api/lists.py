"""Members' named lists."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.browsing import BrowsedSerializer, BrowsingView
from movierec.api.serializers import MovieSerializer, validated
from movierec.lists import queries, services
from movierec.lists.models import LONGEST_NAME, LONGEST_NOTE, ListEntry, NamedList
from movierec.movies.queries import visible_movie


class ListSerializer(serializers.ModelSerializer[NamedList]):
    owner = serializers.CharField(source="user.username", read_only=True)
    movie_count = serializers.SerializerMethodField()

    class Meta:
        model = NamedList
        read_only_fields = ["created_at", "updated_at"]
        fields = [
            *["id", "name", "description", "ordered", "visibility", "owner", "movie_count"],
            *read_only_fields,
        ]

    def get_movie_count(self, movie_list: NamedList) -> int:
        return self.context["counts"][movie_list.pk]


class ListSearchSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(
        source="text", required=False, max_length=LONGEST_NAME, help_text="Part of a list's name."
    )
    shared = serializers.BooleanField(
        required=False, help_text="The lists that others share with you, instead of your own."
    )


class ListEntryChangeSerializer(serializers.Serializer[Any]):
    note = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE)
    position = serializers.IntegerField(required=False, min_value=1, help_text="1 is first.")


class NewListEntrySerializer(ListEntryChangeSerializer):
    movie = serializers.IntegerField(help_text="The film's id.")


class ListEntrySerializer(BrowsedSerializer):
    movie = MovieSerializer()
    position = serializers.SerializerMethodField(help_text="Its number on the list, from 1.")
    note = serializers.CharField()
    added_at = serializers.DateTimeField()

    def get_position(self, entry: ListEntry) -> int | None:
        return self.context["numbers"].get(entry.movie_id)


def visible_list(request: Request, pk: int) -> NamedList:
    return get_object_or_404(queries.visible_lists(request.user), pk=pk)


def own_list(request: Request, pk: int) -> NamedList:
    return get_object_or_404(member(request).lists, pk=pk)


def list_data(request: Request, lists: list[NamedList]) -> Any:
    context = {"counts": queries.film_counts(lists, request.user)}
    return ListSerializer(lists, many=True, context=context).data


def save_entry(request: Request, movie_list: NamedList, movie_id: int, given: Any) -> Any:
    movie = visible_movie(request.user, movie_id)
    entry = services.add_movie(
        movie_list=movie_list, movie=movie, note=given.get("note"), number=given.get("position")
    )
    context = {"numbers": queries.numbers_of(movie_list, request.user)}
    return ListEntrySerializer(entry, context=context).data


class ListsView(ListAPIView[NamedList]):
    serializer_class = ListSerializer

    @extend_schema(parameters=[ListSearchSerializer])
    def get(self, request: Request) -> Response:
        """Your lists, the last changed first."""
        asked = validated(ListSearchSerializer, request.query_params)
        page = self.paginate_queryset(queries.find_lists(request.user, **asked))
        return self.get_paginated_response(list_data(request, list(page or [])))

    @extend_schema(responses={201: ListSerializer})
    def post(self, request: Request) -> Response:
        """Make a list. It is private unless you say otherwise."""
        made = services.create_list(user=member(request), **validated(ListSerializer, request.data))
        return Response(list_data(request, [made])[0], status.HTTP_201_CREATED)


class ListView(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]
    serializer_class = ListSerializer

    def get(self, request: Request, pk: int) -> Response:
        """A list of yours, or one that is shared with you."""
        return Response(list_data(request, [visible_list(request, pk)])[0])

    def patch(self, request: Request, pk: int) -> Response:
        """Change a list's name, description, numbering or visibility."""
        movie_list = own_list(request, pk)
        form = ListSerializer(data=request.data, partial=True)
        form.is_valid(raise_exception=True)
        services.update_list(movie_list=movie_list, **form.validated_data)
        return Response(list_data(request, [movie_list])[0])

    def delete(self, request: Request, pk: int) -> Response:
        """Delete a list."""
        services.delete_list(movie_list=own_list(request, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ListMoviesView(BrowsingView):
    """A list's films, in order. With `sort=for_you`, they are ranked for you."""

    permission_classes = [IsAuthenticatedOrReadOnly]
    serializer_class = ListEntrySerializer

    @cached_property
    def movie_list(self) -> NamedList:
        return visible_list(self.request, self.kwargs["pk"])

    def get_queryset(self) -> QuerySet[ListEntry]:
        return queries.cards_of(self.movie_list, self.request.user)

    def get_serializer_context(self) -> dict[str, Any]:
        if getattr(self, "swagger_fake_view", False):  # The schema is being written.
            return {}
        return {"numbers": queries.numbers_of(self.movie_list, self.request.user)}

    @extend_schema(request=NewListEntrySerializer, responses={201: ListEntrySerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a film to your list, at the end unless you give a position."""
        movie_list = own_list(request, pk)
        given = validated(NewListEntrySerializer, request.data)
        saved = save_entry(request, movie_list, given["movie"], given)
        return Response(saved, status.HTTP_201_CREATED)


class ListMovieView(APIView):
    @extend_schema(request=ListEntryChangeSerializer, responses=ListEntrySerializer)
    def put(self, request: Request, pk: int, movie_id: int) -> Response:
        """Put this film on your list, move it, or change its note. What you leave out stays."""
        movie_list = own_list(request, pk)
        given = validated(ListEntryChangeSerializer, request.data)
        return Response(save_entry(request, movie_list, movie_id, given))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, movie_id: int) -> Response:
        """Take this film off your list."""
        movie_list = own_list(request, pk)
        services.remove_movie(movie_list=movie_list, movie=visible_movie(request.user, movie_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path("lists/", ListsView.as_view(), name="lists"),
    path("lists/<int:pk>/", ListView.as_view(), name="list"),
    path("lists/<int:pk>/movies/", ListMoviesView.as_view(), name="list_movies"),
    path("lists/<int:pk>/movies/<int:movie_id>/", ListMovieView.as_view(), name="list_movie"),
]
