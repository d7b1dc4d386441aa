"""A member's own account and tokens."""

from django.conf import settings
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
from movierec.api.serializers import validated
from movierec.social.friends.queries import is_findable
from movierec.social.friends.services import set_findable
from movierec.users import services, tokens
from movierec.users.models import Token, User


class FindableField(serializers.BooleanField):
    def get_attribute(self, instance: User) -> bool:
        return is_findable(instance)


class MeSerializer(serializers.Serializer[User]):
    username = serializers.CharField(read_only=True)
    email = serializers.CharField(read_only=True)
    is_admin = serializers.BooleanField(source="is_staff", read_only=True)
    ratings_public = serializers.BooleanField()
    findable = FindableField(help_text="Whether other members can find you and ask to follow.")
    language = serializers.ChoiceField(settings.LANGUAGES, allow_blank=True)


class ProofSerializer(serializers.Serializer[None]):
    password = serializers.CharField(
        trim_whitespace=False, help_text="Your password, or your username if you have none."
    )


class NewPasswordSerializer(ProofSerializer):
    new_password = serializers.CharField(trim_whitespace=False)


class TokenSerializer(serializers.Serializer[Token]):
    id = serializers.IntegerField(read_only=True)
    name = serializers.CharField(max_length=100, allow_blank=True, default="")
    created_at = serializers.DateTimeField(read_only=True)


class SecretSerializer(serializers.Serializer[None]):
    token = serializers.CharField(help_text="Shown only this once.")


class Me(APIView):
    @extend_schema(responses=MeSerializer)
    def get(self, request: Request) -> Response:
        return Response(MeSerializer(member(request)).data)

    @extend_schema(request=MeSerializer, responses=MeSerializer)
    def patch(self, request: Request) -> Response:
        changes = MeSerializer(data=request.data, partial=True)
        changes.is_valid(raise_exception=True)
        if (findable := changes.validated_data.pop("findable", None)) is not None:
            set_findable(user=member(request), findable=findable)
        services.change_preferences(user=member(request), **changes.validated_data)
        return self.get(request)


class Password(APIView):
    @extend_schema(request=NewPasswordSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        """Change your password. This signs you out everywhere, and revokes all your tokens."""
        data = validated(NewPasswordSerializer, request.data)
        services.confirm_identity(request=request, user=member(request), proof=data["password"])
        services.change_password(user=member(request), password=data["new_password"])
        return Response(status=204)


class Deletion(APIView):
    @extend_schema(request=ProofSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Delete your account and all its data, for good."""
        proof = validated(ProofSerializer, request.data)["password"]
        services.confirm_identity(request=request, user=member(request), proof=proof)
        services.delete_account(user=member(request))
        return Response(status=204)


class Tokens(ListAPIView[Token]):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return member(self.request).tokens.order_by("pk")

    @extend_schema(responses={201: SecretSerializer})
    def post(self, request: Request) -> Response:
        data = validated(TokenSerializer, request.data)
        return Response({"token": tokens.create_token(user=member(request), **data)}, 201)


class OneToken(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        tokens.revoke_token(token=get_object_or_404(member(request).tokens, pk=pk))
        return Response(status=204)


urlpatterns = [
    path("me/", Me.as_view(), name="me"),
    path("me/password/", Password.as_view(), name="password"),
    path("me/deletion/", Deletion.as_view(), name="account_deletion"),
    path("me/tokens/", Tokens.as_view(), name="tokens"),
    path("me/tokens/<int:pk>/", OneToken.as_view(), name="token"),
]
