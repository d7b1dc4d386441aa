"""The site's borrowed crowd, for admins."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from filtering import services
from movierec.api.serializers import JobSerializer, validated
from movierec.catalogue.datasets.releases import RELEASES, TERMS


class CrowdSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    film_count = serializers.IntegerField()
    rater_count = serializers.IntegerField()
    rating_count = serializers.IntegerField()
    used = serializers.BooleanField(help_text="False if it knows too little of the catalogue.")


class CrowdStateSerializer(serializers.Serializer[Any]):
    crowd = CrowdSerializer(allow_null=True)
    job = JobSerializer(allow_null=True)


class CrowdRequestSerializer(serializers.Serializer[Any]):
    release = serializers.ChoiceField(
        list(RELEASES), default=services.DEFAULT_CROWD, help_text=TERMS
    )


class CrowdView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(responses=CrowdStateSerializer)
    def get(self, request: Request) -> Response:
        state = {"crowd": services.current_crowd(), "job": services.crowd_job()}
        return Response(CrowdStateSerializer(state).data)

    @extend_schema(request=CrowdRequestSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Download a MovieLens release from GroupLens, and distil it."""
        job = services.request_crowd(
            name=validated(CrowdRequestSerializer, request.data)["release"]
        )
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Stop a download that is under way, or else remove the crowd."""
        services.remove_crowd()
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [path("crowd/", CrowdView.as_view(), name="crowd")]
