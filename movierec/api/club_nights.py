"""A club's night: who is here, films for them, the shortlist and the vote."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.clubs import membership
from movierec.api.recommendations import ChipSerializer, ReasonSerializer
from movierec.api.serializers import MovieSerializer, validated
from movierec.clubs import queries, services
from movierec.clubs.models import Night
from movierec.clubs.options import OptionsSerializer
from movierec.clubs.picks import ClubPick, ClubPicks, MemberRating, pick_films
from movierec.movies.models import Movie


class PresentSerializer(serializers.Serializer[None]):
    members = serializers.ListField(
        child=serializers.IntegerField(), max_length=services.MOST_MEMBERS
    )


class OpinionSerializer(serializers.Serializer[MemberRating]):
    stars = serializers.FloatField(allow_null=True, help_text="Predicted, unless `rated`.")
    rated = serializers.BooleanField()
    seen = serializers.BooleanField()


class ClubPickSerializer(serializers.Serializer[ClubPick]):
    movie = MovieSerializer()
    average = serializers.FloatField(allow_null=True)
    lowest = serializers.FloatField(allow_null=True)
    opinions = serializers.DictField(child=OpinionSerializer(), help_text="By username.")
    plot = serializers.CharField(source="movie.plot", allow_blank=True)
    reasons = ReasonSerializer(many=True, help_text="Your own, or ones that hold for anyone.")


class ClubPicksSerializer(serializers.Serializer[ClubPicks]):
    count = serializers.IntegerField(source="total")
    personal = serializers.BooleanField(help_text="False for popular, well-liked films.")
    understood = ChipSerializer(source="chips", many=True)
    results = ClubPickSerializer(source="items", many=True)


class CandidateSerializer(serializers.Serializer[queries.ShortlistedFilm]):
    movie = MovieSerializer()
    voters = serializers.ListField(
        child=serializers.CharField(), help_text="Those who are here tonight. Their votes count."
    )
    absent_voters = serializers.ListField(child=serializers.CharField())
    leading = serializers.BooleanField(help_text="In a tie, the film that was added first leads.")


class NightSerializer(serializers.Serializer[Night]):
    movie = MovieSerializer()
    closed_at = serializers.DateTimeField()
    current = serializers.BooleanField(help_text="True until the club starts a new night.")


class Present(APIView):
    @extend_schema(request=PresentSerializer, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """Say who is here tonight, by their ids among the club's members."""
        by = membership(request, pk)
        services.set_present(
            by=by, member_ids=validated(PresentSerializer, request.data)["members"]
        )
        return Response(status=204)


class Attendance(APIView):
    @extend_schema(request=None, responses={204: None}, operation_id="clubs_present_add")
    def put(self, request: Request, pk: int, member_id: int) -> Response:
        """Say that this member is here tonight."""
        services.set_attendance(by=membership(request, pk), member_id=member_id, present=True)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, member_id: int) -> Response:
        """Say that this member is not here tonight."""
        services.set_attendance(by=membership(request, pk), member_id=member_id, present=False)
        return Response(status=204)


class FilmsForClub(APIView):
    @extend_schema(parameters=[OptionsSerializer], responses=ClubPicksSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The best 60 films for those who are here."""
        club = membership(request, pk).club
        options = OptionsSerializer(data=request.query_params, context={"user": request.user})
        options.is_valid(raise_exception=True)
        picks = pick_films(club, **options.validated_data)
        return Response(ClubPicksSerializer(picks).data)


class ClubShortlist(ListAPIView[Any]):
    serializer_class = CandidateSerializer

    def get_queryset(self) -> Any:
        me = membership(self.request, self.kwargs["pk"])
        return queries.shortlist_of(me.club, queries.audience(me)).films

    @extend_schema(responses={204: None}, operation_id="clubs_shortlist_clear")
    def delete(self, request: Request, pk: int) -> Response:
        """Start a new night, with an empty shortlist."""
        services.start_new_night(by=membership(request, pk))
        return Response(status=204)


class Shortlisted(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, pk: int, movie_id: int) -> Response:
        services.shortlist(by=membership(request, pk), movie=listed(movie_id))
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, movie_id: int) -> Response:
        """Take a film off. Putting it back on the same night restores its votes."""
        services.remove_from_shortlist(by=membership(request, pk), movie=listed(movie_id))
        return Response(status=204)


class Vote(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, pk: int, movie_id: int) -> Response:
        services.vote(by=membership(request, pk), movie=listed(movie_id), on=True)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, movie_id: int) -> Response:
        services.vote(by=membership(request, pk), movie=listed(movie_id), on=False)
        return Response(status=204)


class Nights(ListAPIView[Night]):
    """The films that the club has chosen, the latest first."""

    serializer_class = NightSerializer

    def get_queryset(self) -> Any:
        me = membership(self.request, self.kwargs["pk"])
        return queries.nights_of(me.club, me.user)


class ChooseFilm(APIView):
    @extend_schema(request=None, responses=NightSerializer)
    def put(self, request: Request, pk: int, movie_id: int) -> Response:
        """Close the vote, with this film of the shortlist as tonight's."""
        night = services.close_night(by=membership(request, pk), movie=listed(movie_id))
        return Response(NightSerializer(night).data)


class ReopenVote(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Take back tonight's choice, and reopen the vote."""
        services.reopen_night(by=membership(request, pk))
        return Response(status=204)


def listed(movie_id: int) -> Movie:
    return get_object_or_404(Movie.objects.listed(), pk=movie_id)


urlpatterns = [
    path("clubs/<int:pk>/present/", Present.as_view(), name="club_present"),
    path("clubs/<int:pk>/present/<int:member_id>/", Attendance.as_view(), name="club_attendance"),
    path("clubs/<int:pk>/nights/", Nights.as_view(), name="club_nights"),
    path("clubs/<int:pk>/choice/", ReopenVote.as_view(), name="club_reopen"),
    path("clubs/<int:pk>/choice/<int:movie_id>/", ChooseFilm.as_view(), name="club_choose"),
    path("clubs/<int:pk>/picks/", FilmsForClub.as_view(), name="club_picks"),
    path("clubs/<int:pk>/shortlist/", ClubShortlist.as_view(), name="club_shortlist"),
    path("clubs/<int:pk>/shortlist/<int:movie_id>/", Shortlisted.as_view(), name="club_candidate"),
    path("clubs/<int:pk>/shortlist/<int:movie_id>/vote/", Vote.as_view(), name="club_vote"),
]
