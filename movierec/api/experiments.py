"""Offline experiments, for admins."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from filtering.queries import MODELS
from movierec.api.serializers import JobSerializer, validated
from movierec.core.jobs import services as jobs
from movierec.experiments import offline
from movierec.experiments.downloads import csv_download
from movierec.experiments.kinds import DEFAULT_MAX_RATERS, MOST_RATERS, Kind
from movierec.experiments.models import Experiment


class ExperimentPlanSerializer(serializers.Serializer[Any]):
    experiments = serializers.ListField(
        source="kinds", child=serializers.ChoiceField(Kind.choices), min_length=1
    )
    models = serializers.ListField(
        source="model_names",
        child=serializers.ChoiceField(list(MODELS)),
        default=list,
        help_text="The others are tested against the first. By default, each experiment's own.",
    )
    max_raters = serializers.IntegerField(
        default=DEFAULT_MAX_RATERS,
        min_value=1,
        max_value=MOST_RATERS,
        help_text="Past this many, a random sample is used.",
    )


class ExperimentSerializer(JobSerializer, ExperimentPlanSerializer):
    pass


class FigureSerializer(serializers.Serializer[Any]):
    experiment = serializers.CharField()
    setting = serializers.IntegerField(
        allow_null=True, help_text="The percentage of ratings kept, or the number known."
    )
    model = serializers.CharField()
    metric = serializers.CharField()
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, help_text="Of the 95% confidence interval.")
    high = serializers.FloatField(allow_null=True)
    against = serializers.CharField(allow_blank=True, help_text="The model of the paired t-test.")
    p_value = serializers.FloatField(allow_null=True)


class ExperimentReportSerializer(serializers.Serializer[Any]):
    raters = serializers.IntegerField()
    films = serializers.IntegerField()
    ratings = serializers.IntegerField()
    figures = FigureSerializer(many=True)
    left_out = serializers.DictField(
        child=serializers.CharField(), help_text="The models that didn't fit in memory, and why."
    )


class ExperimentDetailSerializer(ExperimentSerializer):
    report = serializers.SerializerMethodField()

    @extend_schema_field(ExperimentReportSerializer(allow_null=True))
    def get_report(self, experiment: Experiment) -> Any:
        report = offline.report_of(experiment)
        return report and ExperimentReportSerializer(report).data


class ExperimentsView(ListAPIView[Experiment]):
    """Experiments, latest first."""

    permission_classes = [IsAdminUser]
    serializer_class = ExperimentSerializer

    def get_queryset(self) -> QuerySet[Experiment]:
        return offline.all_experiments()

    @extend_schema(request=ExperimentPlanSerializer, responses={202: ExperimentSerializer})
    def post(self, request: Request) -> Response:
        """Compare models on this site's ratings, in the background."""
        experiment = offline.start_experiment(**validated(ExperimentPlanSerializer, request.data))
        return Response(ExperimentSerializer(experiment).data, status.HTTP_202_ACCEPTED)


class ExperimentView(RetrieveAPIView[Experiment]):
    """An experiment, with its report once it is done."""

    permission_classes = [IsAdminUser]
    serializer_class = ExperimentDetailSerializer
    queryset = Experiment.objects.all()


class ExperimentCsvView(APIView):
    permission_classes = [IsAdminUser]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # `Accept: text/csv` matches no renderer, and would otherwise be refused.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A finished experiment's figures, one to a row."""
        return csv_download(pk)


class CancelExperimentView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=None, responses=ExperimentSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Stop this experiment."""
        jobs.cancel(experiment := get_object_or_404(Experiment, pk=pk))
        return Response(ExperimentSerializer(experiment).data)


urlpatterns = [
    path("experiments/", ExperimentsView.as_view(), name="experiments"),
    path("experiments/<int:pk>/", ExperimentView.as_view(), name="experiment"),
    path("experiments/<int:pk>/csv/", ExperimentCsvView.as_view(), name="experiment_csv"),
    path("experiments/<int:pk>/cancel/", CancelExperimentView.as_view(), name="experiment_cancel"),
]
