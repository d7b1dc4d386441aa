"""Clubs, their members and their invitations. To an outsider a club doesn't exist."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.members import LinkSerializer
from movierec.api.serializers import validated
from movierec.clubs import queries, services
from movierec.clubs.models import ClubInvitation, Membership


class ClubSerializer(serializers.Serializer[Membership]):
    id = serializers.IntegerField(source="club_id", read_only=True)
    name = serializers.CharField(source="club.name", max_length=80)
    is_host = serializers.BooleanField(read_only=True, help_text="Whether you run it.")


class ClubMemberSerializer(serializers.Serializer[Membership]):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")
    is_host = serializers.BooleanField()
    present = serializers.BooleanField()


class InvitedSerializer(serializers.Serializer[ClubInvitation]):
    name = serializers.CharField(source="club.name")
    club_will_see = serializers.SerializerMethodField()

    def get_club_will_see(self, _link: ClubInvitation) -> list[str]:
        return [str(line) for line in services.CLUB_WILL_SEE]


def membership(request: Request, pk: int) -> Membership:
    return get_object_or_404(queries.in_club(member(request), pk))


class Clubs(ListAPIView[Membership]):
    serializer_class = ClubSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return queries.memberships_of(member(self.request))

    @extend_schema(responses={201: ClubSerializer})
    def post(self, request: Request) -> Response:
        name = validated(ClubSerializer, request.data)["club"]["name"]
        host = services.create_club(user=member(request), name=name)
        return Response(ClubSerializer(host).data, 201)


class OneClub(APIView):
    @extend_schema(responses=ClubSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(ClubSerializer(membership(request, pk)).data)

    @extend_schema(request=ClubSerializer, responses=ClubSerializer)
    def put(self, request: Request, pk: int) -> Response:
        by = membership(request, pk)
        services.rename_club(by=by, **validated(ClubSerializer, request.data)["club"])
        return Response(ClubSerializer(by).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        services.close_club(by=membership(request, pk))
        return Response(status=204)


class ClubMembers(ListAPIView[Membership]):
    serializer_class = ClubMemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return queries.roster(membership(self.request, self.kwargs["pk"]).club)


class ClubMember(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, member_id: int) -> Response:
        """Leave, or as the host remove someone, which also revokes the club's links."""
        by = membership(request, pk)
        services.remove_member(by=by, member=get_object_or_404(by.club.memberships, pk=member_id))
        return Response(status=204)


class Host(APIView):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, pk: int, member_id: int) -> Response:
        """Hand the club over to this member."""
        by = membership(request, pk)
        services.hand_over(by=by, member=get_object_or_404(by.club.memberships, pk=member_id))
        return Response(status=204)


class ClubInvitations(ListAPIView[ClubInvitation]):
    serializer_class = LinkSerializer

    def get_queryset(self) -> QuerySet[ClubInvitation]:
        return queries.invitations_for(membership(self.request, self.kwargs["pk"]))

    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        link = services.invite(by=membership(request, pk))
        return Response(self.get_serializer(link).data, 201)


class OneClubInvitation(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, invitation_id: int) -> Response:
        services.revoke_invitation(by=membership(request, pk), invitation_id=invitation_id)
        return Response(status=204)


class Joining(APIView):
    @extend_schema(responses=InvitedSerializer)
    def get(self, request: Request, key: str) -> Response:
        link = get_object_or_404(queries.open_invitations(), key=key)
        return Response(InvitedSerializer(link).data)

    @extend_schema(request=None, responses=ClubSerializer)
    def post(self, request: Request, key: str) -> Response:
        link = get_object_or_404(queries.open_invitations(), key=key)
        return Response(ClubSerializer(services.join(user=member(request), invitation=link)).data)


urlpatterns = [
    path("clubs/", Clubs.as_view(), name="clubs"),
    path("clubs/join/<slug:key>/", Joining.as_view(), name="club_join"),
    path("clubs/<int:pk>/", OneClub.as_view(), name="club"),
    path("clubs/<int:pk>/members/", ClubMembers.as_view(), name="club_members"),
    path("clubs/<int:pk>/members/<int:member_id>/", ClubMember.as_view(), name="club_member"),
    path("clubs/<int:pk>/host/<int:member_id>/", Host.as_view(), name="club_host"),
    path("clubs/<int:pk>/invitations/", ClubInvitations.as_view(), name="club_invitations"),
    path(
        "clubs/<int:pk>/invitations/<int:invitation_id>/",
        OneClubInvitation.as_view(),
        name="club_invitation",
    ),
]
