"""What the catalogue holds, and keeping it up to date, for admins."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from movierec.api.curation import AdminView
from movierec.api.enrichment import EnrichmentJobSerializer
from movierec.api.serializers import validated
from movierec.catalogue.enrichment import queries, services
from movierec.catalogue.enrichment.models import CATALOGUE_KINDS, LONGEST_CREDENTIAL


class CatalogueSourceSerializer(serializers.Serializer[queries.CatalogueSource]):
    name = serializers.CharField()
    weekly = serializers.BooleanField(source="service.weekly")
    job = EnrichmentJobSerializer(allow_null=True, help_text="Its latest load.")
    next_load_at = serializers.DateTimeField(allow_null=True)


class CatalogueSerializer(serializers.Serializer[Any]):
    films = serializers.IntegerField()
    newest_year = serializers.IntegerField(allow_null=True, help_text="Of the released films.")
    with_runtime = serializers.IntegerField()
    with_director = serializers.IntegerField()
    with_plot = serializers.IntegerField()
    unlisted = serializers.IntegerField(help_text="Films that members brought, not yet confirmed.")
    sources = CatalogueSourceSerializer(many=True)


class CatalogueUpdateSerializer(serializers.Serializer[Any]):
    contact = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=LONGEST_CREDENTIAL,
        help_text="For Wikidata, the first time: an e-mail or web address that reaches you.",
    )


class CatalogueView(AdminView):
    serializer_class = CatalogueSerializer

    def get(self, request: Request) -> Response:
        """What the catalogue holds, and how each source stands."""
        summary = {**queries.catalogue_summary(), "sources": queries.catalogue_sources()}
        return Response(CatalogueSerializer(summary).data)


class CatalogueSourceView(AdminView):
    @extend_schema(request=CatalogueUpdateSerializer, responses={202: EnrichmentJobSerializer})
    def post(self, request: Request, source: str) -> Response:
        """Load from this source now, and then every week. IMDb makes the site private."""
        choices = validated(CatalogueUpdateSerializer, request.data)
        job = services.update_catalogue(source=source, **choices)
        return Response(EnrichmentJobSerializer(job).data, status.HTTP_202_ACCEPTED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, source: str) -> Response:
        """Stop loading from this source. The films stay."""
        services.turn_off(name=source)
        return Response(status=status.HTTP_204_NO_CONTENT)


urlpatterns = [
    path("catalogue/", CatalogueView.as_view(), name="catalogue"),
    *(
        path(
            f"catalogue/{source}/",
            CatalogueSourceView.as_view(),
            {"source": source},
            name=f"catalogue_{source}",
        )
        for source in CATALOGUE_KINDS
    ),
]
