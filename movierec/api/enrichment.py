"""Enrichment from Wikidata, Wikipedia and TMDB, for admins."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from movierec.api.curation import AdminView, FactsSerializer
from movierec.api.serializers import JobSerializer, MovieSerializer, validated
from movierec.catalogue.enrichment import queries, services
from movierec.catalogue.enrichment.models import (
    LONGEST_CREDENTIAL,
    SWITCHED_SERVICES,
    EnrichmentJob,
    Service,
)
from movierec.core.jobs import services as jobs


class ServiceSerializer(serializers.Serializer[Service]):
    on = serializers.BooleanField()
    credential = serializers.CharField(
        write_only=True,
        default="",
        allow_blank=True,
        max_length=LONGEST_CREDENTIAL,
        help_text="For Wikidata and Wikipedia, an e-mail or web address that reaches you. For "
        "TMDB, your API Read Access Token.",
    )
    languages = serializers.ListField(
        child=serializers.ChoiceField(services.TITLE_LANGUAGES),
        required=False,
        help_text="Of Wikidata: the languages in which to fetch titles too.",
    )


class EnrichmentRequestSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(EnrichmentJob.Kind.choices)
    query = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Of a search: a title or IMDb id."
    )
    year_from = serializers.IntegerField(allow_null=True, default=None, help_text="Of releases.")
    year_to = serializers.IntegerField(allow_null=True, default=None, help_text="Of releases.")


class EnrichmentJobSerializer(JobSerializer, EnrichmentRequestSerializer):
    looked_at = serializers.IntegerField()
    found = serializers.IntegerField()
    request_count = serializers.IntegerField()


class HitSerializer(serializers.Serializer[queries.Hit]):
    item = serializers.CharField(max_length=20, help_text="Wikidata's id for the film.")
    facts = FactsSerializer(read_only=True)
    movie = MovieSerializer(read_only=True, allow_null=True, help_text="Ours, if we have it.")


class ServiceView(AdminView):
    serializer_class = ServiceSerializer

    def get(self, request: Request, name: str) -> Response:
        return Response(ServiceSerializer(Service.named(name)).data)

    def put(self, request: Request, name: str) -> Response:
        """Turn the service on or off. While on, it looks up new films by itself."""
        choices = validated(ServiceSerializer, request.data)
        if name == Service.Name.WIKIDATA and "languages" in choices:
            services.choose_languages(languages=choices["languages"])
        if choices["on"]:
            service = services.turn_on(name=name, credential=choices["credential"])
        else:
            service = services.turn_off(name=name)
        return Response(ServiceSerializer(service).data)


class EnrichmentJobsView(ListAPIView[EnrichmentJob]):
    """Recent jobs, latest first."""

    permission_classes = [IsAdminUser]
    serializer_class = EnrichmentJobSerializer
    queryset = queries.enrichment_jobs()

    @extend_schema(request=EnrichmentRequestSerializer, responses={202: EnrichmentJobSerializer})
    def post(self, request: Request) -> Response:
        job = services.request_job(**validated(EnrichmentRequestSerializer, request.data))
        return Response(EnrichmentJobSerializer(job).data, status.HTTP_202_ACCEPTED)


class EnrichmentJobView(RetrieveAPIView[EnrichmentJob]):
    permission_classes = [IsAdminUser]
    serializer_class = EnrichmentJobSerializer
    queryset = queries.enrichment_jobs()


class CancelEnrichmentJobView(AdminView):
    @extend_schema(request=None, responses=EnrichmentJobSerializer)
    def post(self, request: Request, pk: int) -> Response:
        jobs.cancel(job := get_object_or_404(EnrichmentJob, pk=pk))
        return Response(EnrichmentJobSerializer(job).data)


class HitsView(ListAPIView[Any]):
    """The films that a search found."""

    permission_classes = [IsAdminUser]
    serializer_class = HitSerializer

    def get_queryset(self) -> Any:
        return queries.hits(get_object_or_404(EnrichmentJob, pk=self.kwargs["pk"]))

    @extend_schema(responses=MovieSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Add one of them to the catalogue, unless it is there."""
        job = get_object_or_404(EnrichmentJob, pk=pk)
        movie = services.add_hit(job=job, **validated(HitSerializer, request.data))
        return Response(MovieSerializer(movie).data)


urlpatterns = [
    *(
        path(
            f"enrichment/{name}/", ServiceView.as_view(), {"name": name}, name=f"enrichment_{name}"
        )
        for name in SWITCHED_SERVICES
    ),
    path("enrichment/jobs/", EnrichmentJobsView.as_view(), name="enrichment_jobs"),
    path("enrichment/jobs/<int:pk>/", EnrichmentJobView.as_view(), name="enrichment_job"),
    path(
        "enrichment/jobs/<int:pk>/cancel/",
        CancelEnrichmentJobView.as_view(),
        name="enrichment_job_cancel",
    ),
    path("enrichment/jobs/<int:pk>/hits/", HitsView.as_view(), name="enrichment_hits"),
]
