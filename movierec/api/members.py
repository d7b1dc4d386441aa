"""Public profiles, and what admins do with members and invitations."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path, re_path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.pagination import CursorPagination
from rest_framework.permissions import AllowAny, IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.serializers import MovieSerializer, validated
from movierec.movies.certificates import AGES
from movierec.movies.queries import within_age_limit
from movierec.ratings.models import Rating
from movierec.ratings.queries import ratings_of
from movierec.social.friends.queries import blocker_ids
from movierec.users import invitations, queries, services
from movierec.users.models import Invitation, User


class PublishedRatingSerializer(serializers.Serializer[Rating]):
    movie = MovieSerializer()
    rating = serializers.FloatField(source="stars")


class AccountSerializer(serializers.Serializer[User]):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(read_only=True)
    date_joined = serializers.DateTimeField(read_only=True)
    last_login = serializers.DateTimeField(read_only=True, allow_null=True)
    is_admin = serializers.BooleanField(source="is_staff")
    is_active = serializers.BooleanField()
    age_limit = serializers.IntegerField(
        allow_null=True,
        min_value=AGES[0],
        max_value=AGES[-1],
        help_text="They are offered only films known to be rated for this age or younger.",
    )


class AccountSearchSerializer(serializers.Serializer[None]):
    search = serializers.CharField(default="", allow_blank=True, help_text="A username's start.")


class ResetLinkSerializer(serializers.Serializer[None]):
    url = serializers.URLField()


class LinkSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    key = serializers.CharField(read_only=True)
    url = serializers.SerializerMethodField()
    expires_at = serializers.DateTimeField(read_only=True)

    def get_url(self, link: Invitation) -> str:
        return self.context["request"].build_absolute_uri(link.get_absolute_url())


class InvitationSerializer(LinkSerializer):
    note = serializers.CharField(max_length=100, allow_blank=True, default="")


class SiteSettingsSerializer(serializers.Serializer[None]):
    private = serializers.BooleanField(help_text="Nothing shows without signing in.")
    signup = serializers.CharField(read_only=True, help_text="`open`, `invite` or `closed`.")
    seerr_url = serializers.CharField(required=False, allow_blank=True)
    country = serializers.CharField(required=False, allow_blank=True, help_text="Such as `GB`.")
    letterboxd_feeds = serializers.BooleanField(required=False)


class NewestFirst(CursorPagination):
    """Numbered pages would count every member for each."""

    ordering = "-pk"
    page_size = 20


class PublishedRatings(ListAPIView[Rating]):
    """The ratings of a member who publishes them."""

    permission_classes = [AllowAny]
    serializer_class = PublishedRatingSerializer

    def get_queryset(self) -> QuerySet[Rating]:
        user, publishing = self.request.user, queries.publishing(self.kwargs["username"])
        owner = get_object_or_404(publishing.exclude(pk__in=blocker_ids(user)))
        ratings = ratings_of(owner).filter(movie__listed=True)
        return ratings if owner == user else within_age_limit(ratings, user)


@extend_schema_view(get=extend_schema(parameters=[AccountSearchSerializer]))
class Accounts(ListAPIView[User]):
    permission_classes = [IsAdminUser]
    serializer_class = AccountSerializer
    pagination_class = NewestFirst

    def get_queryset(self) -> QuerySet[User]:
        query = validated(AccountSearchSerializer, self.request.query_params)
        return queries.search_members(query["search"])


class AccountView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=AccountSerializer, responses=AccountSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        user = get_object_or_404(queries.members(), pk=pk)
        changes = AccountSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        access = dict(changes.validated_data)
        age_limit = access.pop("age_limit", user.age_limit)
        services.change_access(user=user, **access)
        if age_limit != user.age_limit:
            services.set_age_limit(user=user, age_limit=age_limit)
        return Response(AccountSerializer(user).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        services.delete_account(user=get_object_or_404(queries.members(), pk=pk))
        return Response(status=204)


class ResetLink(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=None, responses=ResetLinkSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """A one-time link with which the member sets a new password."""
        link = services.password_reset_path(user=get_object_or_404(queries.members(), pk=pk))
        return Response({"url": request.build_absolute_uri(link)})


class Invitations(ListAPIView[Invitation]):
    permission_classes = [IsAdminUser]
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.open_invitations()

    @extend_schema(responses={201: InvitationSerializer})
    def post(self, request: Request) -> Response:
        link = invitations.invite(**validated(InvitationSerializer, request.data))
        return Response(self.get_serializer(link).data, 201)


class OneInvitation(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        link = get_object_or_404(invitations.open_invitations(), pk=pk)
        invitations.revoke_invitation(invitation=link)
        return Response(status=204)


class SiteSettingsView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(responses=SiteSettingsSerializer)
    def get(self, request: Request) -> Response:
        now: Any = {"private": queries.site_is_private(), "signup": queries.signup_mode()}
        return Response(SiteSettingsSerializer(vars(queries.site_settings()) | now).data)

    @extend_schema(request=SiteSettingsSerializer, responses=SiteSettingsSerializer)
    def put(self, request: Request) -> Response:
        fields = validated(SiteSettingsSerializer, request.data)
        with transaction.atomic():
            services.set_site_private(private=fields.pop("private"))
            services.change_site_settings(**fields)
        return self.get(request)


urlpatterns = [
    path("site/", SiteSettingsView.as_view(), name="site_settings"),
    re_path(
        rf"^members/{queries.USERNAME}/ratings/$", PublishedRatings.as_view(), name="member_ratings"
    ),
    path("accounts/", Accounts.as_view(), name="accounts"),
    path("accounts/<int:pk>/", AccountView.as_view(), name="account"),
    path("accounts/<int:pk>/reset-link/", ResetLink.as_view(), name="reset_link"),
    path("invitations/", Invitations.as_view(), name="invitations"),
    path("invitations/<int:pk>/", OneInvitation.as_view(), name="invitation"),
]
