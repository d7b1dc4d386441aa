"""A/B tests, for admins."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from filtering import queries
from movierec.api.serializers import validated
from movierec.api.training import TrainingRunSerializer
from movierec.experiments import abtests
from movierec.experiments.models import ABTest, ABVerdict


class IntervalSerializer(serializers.Serializer[Any]):
    """A figure and its 95% confidence interval, over members."""

    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class ArmSerializer(serializers.Serializer[Any]):
    members = serializers.IntegerField()
    shown = serializers.IntegerField()
    taken = serializers.IntegerField(help_text="Then put on a watchlist, or rated 4 or more.")
    share = IntervalSerializer()


class ABResultsSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(ABVerdict.values)
    control = ArmSerializer()
    challenger = ArmSerializer()
    lead = IntervalSerializer(allow_null=True, help_text="The challenger's share less the other.")


class ABTestSerializer(serializers.Serializer[ABTest]):
    id = serializers.IntegerField()
    control = TrainingRunSerializer()
    challenger = TrainingRunSerializer()
    started_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)
    promoted = serializers.BooleanField()
    results = ABResultsSerializer(allow_null=True)
    tallied_at = serializers.DateTimeField(allow_null=True)


class ChallengeSerializer(serializers.Serializer[Any]):
    challenger = serializers.PrimaryKeyRelatedField(
        queryset=queries.past_runs(),
        pk_field=serializers.IntegerField(),
        help_text="A training run whose model is kept, other than the live one.",
    )


class EndingSerializer(serializers.Serializer[Any]):
    promote = serializers.BooleanField(default=False, help_text="Make the challenger live.")


class ABTestsView(ListAPIView[ABTest]):
    """A/B tests with their results, latest first."""

    permission_classes = [IsAdminUser]
    serializer_class = ABTestSerializer

    def get_queryset(self) -> QuerySet[ABTest]:
        return abtests.all_tests()

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        abtests.refresh_latest()
        return super().list(request, *args, **kwargs)

    @extend_schema(request=ChallengeSerializer, responses={201: ABTestSerializer})
    def post(self, request: Request) -> Response:
        """Serve half the members from a challenger, and the rest from the live model."""
        test = abtests.start_test(**validated(ChallengeSerializer, request.data))
        return Response(ABTestSerializer(test).data, status.HTTP_201_CREATED)


class EndABTestView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=EndingSerializer, responses=ABTestSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Serve everyone from one model again."""
        test = get_object_or_404(ABTest, pk=pk)
        abtests.end_test(test=test, **validated(EndingSerializer, request.data))
        return Response(ABTestSerializer(test).data)


urlpatterns = [
    path("ab-tests/", ABTestsView.as_view(), name="abtests"),
    path("ab-tests/<int:pk>/end/", EndABTestView.as_view(), name="abtest_end"),
]
