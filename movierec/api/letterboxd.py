"""The Letterboxd diary that a member follows."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.api.serializers import validated
from movierec.imports import following
from movierec.imports.models import FollowedDiary


class FollowedDiarySerializer(serializers.Serializer[FollowedDiary]):
    name = serializers.CharField(help_text="Your username on Letterboxd.")
    read_at = serializers.DateTimeField(read_only=True, allow_null=True)
    error = serializers.CharField(read_only=True, help_text="Why the last reading failed.")
    may_have_missed = serializers.SerializerMethodField(help_text="If so, import an export.")

    def get_may_have_missed(self, diary: FollowedDiary) -> bool:
        return following.may_have_missed(diary)


class FollowedDiaryView(APIView):
    serializer_class = FollowedDiarySerializer

    def get(self, request: Request) -> Response:
        diary = get_object_or_404(FollowedDiary, user=request.user)
        return Response(FollowedDiarySerializer(diary).data)

    def put(self, request: Request) -> Response:
        """Follow this diary, or read it again now."""
        following.follow(user=member(request), **validated(FollowedDiarySerializer, request.data))
        return self.get(request)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        following.unfollow(user=member(request))
        return Response(status=204)


urlpatterns = [path("me/letterboxd/", FollowedDiaryView.as_view(), name="letterboxd")]
