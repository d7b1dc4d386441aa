"""A member's own ratings, diary and marks."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.browsing import BrowsedSerializer, BrowsingView
from movierec.api.serializers import MovieSerializer, validated
from movierec.movies import queries as movie_queries
from movierec.movies.models import Movie
from movierec.ratings import queries, services
from movierec.ratings.models import Mark, MarkKind, Rating, Viewing
from movierec.ratings.services import MOST_TAGS


class StarsField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):  # float(True) would be one star
            self.fail("invalid")
        return super().to_internal_value(data)


class RatingSerializer(BrowsedSerializer):
    movie = MovieSerializer(read_only=True)
    rating = StarsField(source="stars", min_value=0.5, max_value=5, help_text="In half stars.")
    rated_at = serializers.DateTimeField(read_only=True, allow_null=True)
    date_only = serializers.BooleanField(read_only=True)


class ViewingSerializer(BrowsedSerializer):
    id = serializers.IntegerField(read_only=True)
    movie = MovieSerializer(read_only=True)
    date = serializers.DateField()
    rewatch = serializers.BooleanField(read_only=True)
    tags = serializers.ListField(
        source="tag_names", child=serializers.CharField(), required=False, max_length=MOST_TAGS
    )


class MarkSerializer(BrowsedSerializer):
    movie = MovieSerializer()
    created_at = serializers.DateTimeField()


def visible_movie(request: Request, pk: int) -> Movie:
    return movie_queries.visible_movie(request.user, pk)


class RatingView(APIView):
    serializer_class = RatingSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Your rating of this film."""
        ratings = queries.ratings_of(member(request))
        if rating := ratings.filter(movie=visible_movie(request, pk)).first():
            return Response(RatingSerializer(rating).data)
        raise Http404

    def put(self, request: Request, pk: int) -> Response:
        """Rate this film, or change your rating."""
        movie = visible_movie(request, pk)
        stars = validated(RatingSerializer, request.data)["stars"]
        rating = services.rate(user=member(request), movie=movie, stars=stars)
        return Response(RatingSerializer(rating).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Clear your rating."""
        services.clear_rating(user=member(request), movie=visible_movie(request, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


class RatingsView(BrowsingView):
    """Your ratings."""

    serializer_class = RatingSerializer

    def get_queryset(self) -> QuerySet[Rating]:
        return queries.ratings_of(member(self.request))


class DiaryView(BrowsingView):
    """When you watched what, latest first."""

    serializer_class = ViewingSerializer

    def get_queryset(self) -> QuerySet[Viewing]:
        return queries.diary_of(member(self.request)).prefetch_related("tags")


class LogViewingView(APIView):
    @extend_schema(request=ViewingSerializer, responses={201: ViewingSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a viewing of this film to your diary."""
        movie = visible_movie(request, pk)
        given = validated(ViewingSerializer, request.data)
        viewing = services.log_viewing(
            user=member(request), movie=movie, date=given["date"], tags=given.get("tag_names", ())
        )
        return Response(ViewingSerializer(viewing).data, status.HTTP_201_CREATED)


class ViewingView(APIView):
    @extend_schema(request=ViewingSerializer, responses=ViewingSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Give a viewing another date, or other tags."""
        user = member(request)
        viewing = get_object_or_404(queries.diary_of(user), pk=pk)
        form = ViewingSerializer(data=request.data, partial=True)
        form.is_valid(raise_exception=True)
        given, movie = form.validated_data, viewing.movie
        if not given:
            raise serializers.ValidationError(
                {"date": [form.fields["date"].error_messages["required"]]}
            )
        with transaction.atomic():
            if "date" in given:
                viewing = services.move_viewing(
                    user=user, movie=movie, date=viewing.date, to=given["date"]
                )
            if "tag_names" in given:
                services.tag_viewing(
                    user=user, movie=movie, date=viewing.date, tags=given["tag_names"]
                )
        return Response(ViewingSerializer(viewing).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove a viewing from your diary."""
        viewing = get_object_or_404(queries.diary_of(member(request)), pk=pk)
        services.remove_viewing(user=member(request), movie=viewing.movie, date=viewing.date)
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(request=None, responses={204: None})
class MarkView(APIView):
    def put(self, request: Request, pk: int, kind: MarkKind) -> Response:
        """Put this film on the list."""
        return self.set(request, pk, kind, on=True)

    def delete(self, request: Request, pk: int, kind: MarkKind) -> Response:
        """Take this film off the list."""
        return self.set(request, pk, kind, on=False)

    def set(self, request: Request, pk: int, kind: MarkKind, *, on: bool) -> Response:
        services.set_mark(user=member(request), movie=visible_movie(request, pk), kind=kind, on=on)
        return Response(status=status.HTTP_204_NO_CONTENT)


class MarksView(BrowsingView):
    """The films on this list of yours, latest first."""

    serializer_class = MarkSerializer

    def get_queryset(self) -> QuerySet[Mark]:
        return queries.marks_of(member(self.request), self.kwargs["kind"])


urlpatterns = [
    path("movies/<int:pk>/rating/", RatingView.as_view(), name="rating"),
    path("ratings/", RatingsView.as_view(), name="ratings"),
    path("diary/", DiaryView.as_view(), name="diary"),
    path("diary/<int:pk>/", ViewingView.as_view(), name="viewing"),
    path("movies/<int:pk>/diary/", LogViewingView.as_view(), name="log_viewing"),
    *(path(f"{k}/", MarksView.as_view(), {"kind": k}, name=k.value) for k in MarkKind),
    *(
        path(f"movies/<int:pk>/{k}/", MarkView.as_view(), {"kind": k}, name=f"mark_{k}")
        for k in MarkKind
    ),
]
