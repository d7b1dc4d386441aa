"""The taste picker."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.ratings import visible_movie
from movierec.api.serializers import MovieSerializer, validated
from movierec.discovery import picker


class PickerAnswerSerializer(serializers.Serializer[picker.AnsweredCard]):
    movie = MovieSerializer(read_only=True)
    rating = serializers.FloatField(
        source="stars",
        min_value=0.5,
        max_value=5,
        allow_null=True,
        help_text='In half stars, or null for "haven\'t seen it".',
    )


class PickerRoundSerializer(serializers.Serializer[picker.Round]):
    card = MovieSerializer(allow_null=True, help_text="Null once there is nothing more to ask.")
    step = serializers.IntegerField(help_text=f"From 0 to {picker.CARDS}.")
    ratings_wanted = serializers.IntegerField(help_text="How many more the round needs.")
    answers = PickerAnswerSerializer(many=True)


def the_round(request: Request) -> Response:
    return Response(PickerRoundSerializer(picker.current_round(member(request))).data)


class Picker(APIView):
    @extend_schema(responses=PickerRoundSerializer)
    def get(self, request: Request) -> Response:
        """The film to ask about next, and this round's answers so far."""
        return the_round(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """End the round. Its ratings stay, and the next round asks about other films."""
        picker.end_round(user=member(request))
        return Response(status=204)


class PickerAnswer(APIView):
    @extend_schema(request=PickerAnswerSerializer, responses=PickerRoundSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Answer for a film: the card, or any other."""
        movie = visible_movie(request, pk)
        stars = validated(PickerAnswerSerializer, request.data)["stars"]
        picker.answer(user=member(request), movie=movie, stars=stars)
        return the_round(request)

    @extend_schema(responses={200: PickerRoundSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Take back this round's answer for a film, which gets its earlier rating back."""
        picker.take_back(user=member(request), movie=visible_movie(request, pk))
        return the_round(request)


urlpatterns = [
    path("picker/", Picker.as_view(), name="picker"),
    path("picker/answers/<int:pk>/", PickerAnswer.as_view(), name="picker_answer"),
]
