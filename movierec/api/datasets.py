"""Data sets, for admins."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movierec.api.serializers import JobSerializer, validated
from movierec.catalogue.datasets import queries, services
from movierec.catalogue.datasets.models import SAMPLE, Dataset, DatasetJob
from movierec.catalogue.datasets.releases import RELEASES, TERMS
from movierec.core.jobs import services as jobs


class DatasetSerializer(serializers.Serializer[Dataset]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    is_sample = serializers.BooleanField()
    film_count = serializers.IntegerField()
    rater_count = serializers.IntegerField()
    rating_count = serializers.IntegerField()
    imported_at = serializers.DateTimeField(allow_null=True, help_text="Null while incomplete.")


class DatasetJobSerializer(JobSerializer):
    action = serializers.ChoiceField(DatasetJob.Action.choices)
    name = serializers.CharField()


class DatasetLoadSerializer(serializers.Serializer[Any]):
    name = serializers.ChoiceField([SAMPLE, *RELEASES], help_text=TERMS)


class DatasetRemovalSerializer(serializers.Serializer[Any]):
    keep_films = serializers.BooleanField(default=False)


class DatasetsView(ListAPIView[Dataset]):
    """The data sets that are loaded."""

    permission_classes = [IsAdminUser]
    serializer_class = DatasetSerializer

    def get_queryset(self) -> QuerySet[Dataset]:
        return queries.datasets()

    @extend_schema(request=DatasetLoadSerializer, responses={202: DatasetJobSerializer})
    def post(self, request: Request) -> Response:
        """Load the sample ratings, or download a MovieLens release from GroupLens."""
        job = services.request_load(**validated(DatasetLoadSerializer, request.data))
        return Response(DatasetJobSerializer(job).data, status.HTTP_202_ACCEPTED)


class DatasetView(RetrieveAPIView[Dataset]):
    permission_classes = [IsAdminUser]
    serializer_class = DatasetSerializer
    queryset = queries.datasets()

    @extend_schema(parameters=[DatasetRemovalSerializer], responses={202: DatasetJobSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove its raters and ratings, and those of its films that no member uses."""
        choices = validated(DatasetRemovalSerializer, request.query_params)
        job = services.request_removal(dataset=self.get_object(), **choices)
        return Response(DatasetJobSerializer(job).data, status.HTTP_202_ACCEPTED)


class DatasetJobView(RetrieveAPIView[DatasetJob]):
    permission_classes = [IsAdminUser]
    serializer_class = DatasetJobSerializer
    queryset = queries.dataset_jobs()


class CancelDatasetJobView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=None, responses=DatasetJobSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Stop it. Asking again later finishes the work."""
        jobs.cancel(job := get_object_or_404(DatasetJob, pk=pk))
        return Response(DatasetJobSerializer(job).data)


urlpatterns = [
    path("datasets/", DatasetsView.as_view(), name="datasets"),
    path("datasets/<int:pk>/", DatasetView.as_view(), name="dataset"),
    path("dataset-jobs/<int:pk>/", DatasetJobView.as_view(), name="dataset_job"),
    path(
        "dataset-jobs/<int:pk>/cancel/", CancelDatasetJobView.as_view(), name="dataset_job_cancel"
    ),
]
