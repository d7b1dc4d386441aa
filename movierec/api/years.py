"""A member's year in film."""

from django.http import Http404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.serializers import MovieSerializer
from movierec.discovery import years
from movierec.movies.titles import YEARS


class MonthSerializer(serializers.Serializer[years.Month]):
    month = serializers.IntegerField()
    viewings = serializers.IntegerField()
    hours = serializers.FloatField()


class MostWatchedSerializer(serializers.Serializer[years.Tally]):
    name = serializers.CharField()
    films = serializers.IntegerField()


class DisagreementSerializer(serializers.Serializer[years.Disagreement]):
    movie = MovieSerializer()
    stars = serializers.FloatField()
    others = serializers.FloatField(help_text="Everyone else's mean, in stars.")


class YearSerializer(serializers.Serializer[years.Year]):
    year = serializers.IntegerField()
    films = serializers.IntegerField()
    viewings = serializers.IntegerField()
    hours = serializers.FloatField()
    without_length = serializers.IntegerField(help_text="Viewings that the hours leave out.")
    undated = serializers.IntegerField(help_text="Films that you have seen, in no known year.")
    months = MonthSerializer(many=True)
    favourites = MovieSerializer(many=True)
    directors = MostWatchedSerializer(many=True)
    cast = MostWatchedSerializer(many=True)
    countries = MostWatchedSerializer(many=True)
    disagreements = DisagreementSerializer(many=True)


class YearView(APIView):
    serializer_class = YearSerializer

    def get(self, request: Request, year: int) -> Response:
        """What a year of your diary adds up to."""
        if year not in YEARS:
            raise Http404
        return Response(YearSerializer(years.year_in_film(member(request), year)).data)


urlpatterns = [path("years/<int:year>/", YearView.as_view(), name="year")]
