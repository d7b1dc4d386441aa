"""Cinemas, their screenings, and the other ways to watch a film."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, status
from rest_framework.generics import DestroyAPIView, ListAPIView
from rest_framework.permissions import AllowAny, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.ratings import visible_movie
from movierec.api.serializers import MovieSerializer, validated
from movierec.cinemas import queries, services
from movierec.cinemas.models import Cinema
from movierec.discovery.programme import ProgrammeQuerySerializer, Showing, programme
from movierec.discovery.ways_to_watch import ways_to_watch


class ScreeningSerializer(serializers.Serializer[Showing]):
    movie = MovieSerializer(source="screening.movie", allow_null=True)
    title = serializers.CharField(source="screening.title", help_text="As the cinema bills it.")
    cinema = serializers.CharField(source="screening.cinema.name")
    cinema_id = serializers.IntegerField(source="screening.cinema_id")
    starts_at = serializers.DateTimeField(source="screening.starts_at")
    has_time = serializers.BooleanField(
        source="screening.has_time", help_text="False if the calendar gives only the day."
    )
    url = serializers.CharField(source="screening.url", allow_blank=True, help_text="To book.")
    distance_km = serializers.DecimalField(7, 1, coerce_to_string=False, allow_null=True)
    predicted_rating = serializers.FloatField(source="estimate.stars", allow_null=True)


class CinemaSerializer(serializers.Serializer[Cinema]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField()
    address = serializers.CharField(help_text="Of its iCalendar feed.")
    at = serializers.CharField(
        write_only=True, default="", help_text="`LAT,LON`, unless the calendar gives it."
    )
    latitude = serializers.FloatField(read_only=True)
    longitude = serializers.FloatField(read_only=True)
    read_at = serializers.DateTimeField(read_only=True)
    error = serializers.CharField(read_only=True, help_text="Why the last reading failed.")


class WaySerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(
        help_text="play, request, streaming, trailer, letterboxd or wikipedia"
    )
    label = serializers.CharField()  # type: ignore[assignment]
    url = serializers.CharField()


@extend_schema_view(get=extend_schema(parameters=[ProgrammeQuerySerializer]))
class ScreeningsView(ListAPIView[Any]):
    """The coming screenings, ranked by your taste, the distance and the time."""

    serializer_class = ScreeningSerializer

    def get_queryset(self) -> Any:
        options = validated(ProgrammeQuerySerializer, self.request.query_params)
        return programme(member(self.request), **options)


class CinemasView(ListAPIView[Cinema]):
    permission_classes = [IsAdminUser]
    serializer_class = CinemaSerializer

    def get_queryset(self) -> Any:
        return queries.cinemas_with_counts()

    @extend_schema(responses={201: CinemaSerializer})
    def post(self, request: Request) -> Response:
        """Add a cinema, or give the one of this name another calendar."""
        cinema = services.add_cinema(**validated(CinemaSerializer, request.data))
        return Response(CinemaSerializer(cinema).data, status.HTTP_201_CREATED)


class CinemaView(DestroyAPIView[Cinema]):
    permission_classes = [IsAdminUser]
    serializer_class = CinemaSerializer
    queryset = Cinema.objects.all()


class WaysView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=WaySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        ways: Any = ways_to_watch(request.user, visible_movie(request, pk))
        return Response(WaySerializer(ways, many=True).data)


urlpatterns = [
    path("screenings/", ScreeningsView.as_view(), name="screenings"),
    path("cinemas/", CinemasView.as_view(), name="cinemas"),
    path("cinemas/<int:pk>/", CinemaView.as_view(), name="cinema"),
    path("movies/<int:pk>/ways-to-watch/", WaysView.as_view(), name="ways_to_watch"),
]
