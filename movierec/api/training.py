"""Training runs, for admins."""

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

from filtering import queries, services
from filtering.models import Role, TrainingRun, Trigger
from movierec.api.serializers import JobSerializer, validated
from movierec.core.jobs import services as jobs


class TrainingRunSerializer(JobSerializer):
    model = serializers.CharField(source="model_name")
    trigger = serializers.ChoiceField(Trigger.choices)
    role = serializers.ChoiceField(Role.choices, allow_null=True)
    usable = serializers.BooleanField(help_text="Whether its model is kept, and can be made live.")
    held_back = serializers.BooleanField(help_text="It was clearly worse than the live model.")
    ndcg = serializers.FloatField(allow_null=True)
    coverage = serializers.FloatField(allow_null=True)
    seconds = serializers.DictField(source="stage_seconds", child=serializers.FloatField())


class TrainingSerializer(serializers.Serializer[Any]):
    model = serializers.ChoiceField(
        list(queries.MODELS),
        source="model_name",
        required=False,
        help_text="By default, the live kind.",
    )
    goes_live = serializers.BooleanField(default=True)


class TrainingStatusSerializer(serializers.Serializer[queries.WorkerStatus]):
    members = serializers.IntegerField()
    stale_lists = serializers.IntegerField()
    queue_lag = serializers.FloatField(help_text="Seconds that the oldest queued job has waited.")
    queues = serializers.DictField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="Messages waiting in each queue; null while the broker is down.",
    )


class TrainingRunsView(ListAPIView[TrainingRun]):
    """Training runs, latest first."""

    permission_classes = [IsAdminUser]
    serializer_class = TrainingRunSerializer

    def get_queryset(self) -> QuerySet[TrainingRun]:
        return queries.past_runs()

    @extend_schema(request=TrainingSerializer, responses={202: TrainingRunSerializer})
    def post(self, request: Request) -> Response:
        """Retrain. If the same is under way, the answer is that run.

        It is refused while a different run is under way, or if it would end an A/B test.
        """
        choices = validated(TrainingSerializer, request.data)
        run = services.request_training(trigger=Trigger.ADMIN, **choices)
        return Response(TrainingRunSerializer(run).data, status.HTTP_202_ACCEPTED)


class TrainingRunView(RetrieveAPIView[TrainingRun]):
    permission_classes = [IsAdminUser]
    serializer_class = TrainingRunSerializer
    queryset = queries.past_runs()


@extend_schema(request=None, responses=TrainingRunSerializer)
class MakeLiveView(APIView):
    permission_classes = [IsAdminUser]

    def post(self, request: Request, pk: int) -> Response:
        """Serve everyone from this run: a rollback, or a promotion. End any A/B test first."""
        services.make_live(run := get_object_or_404(TrainingRun, pk=pk))
        return Response(TrainingRunSerializer(run).data)


@extend_schema(request=None, responses=TrainingRunSerializer)
class CancelTrainingView(APIView):
    permission_classes = [IsAdminUser]

    def post(self, request: Request, pk: int) -> Response:
        """Stop this run."""
        jobs.cancel(run := get_object_or_404(TrainingRun, pk=pk))
        return Response(TrainingRunSerializer(run).data)


class TrainingStatusView(APIView):
    permission_classes = [IsAdminUser]
    serializer_class = TrainingStatusSerializer

    def get(self, request: Request) -> Response:
        """How far the workers are behind."""
        return Response(TrainingStatusSerializer(queries.site_status()).data)


urlpatterns = [
    path("training-runs/", TrainingRunsView.as_view(), name="training_runs"),
    path("training-runs/<int:pk>/", TrainingRunView.as_view(), name="training_run"),
    path("training-runs/<int:pk>/make-live/", MakeLiveView.as_view(), name="training_make_live"),
    path("training-runs/<int:pk>/cancel/", CancelTrainingView.as_view(), name="training_cancel"),
    path("training-status/", TrainingStatusView.as_view(), name="training_status"),
]
