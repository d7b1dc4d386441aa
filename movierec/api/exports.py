"""A member's history, to take elsewhere."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from movierec.api.authentication import member
from movierec.imports.exporting import download


class DownloadView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Only errors are JSON, so a client may well accept nothing but the file's type."""
        return super().perform_content_negotiation(request, force=True)


class LetterboxdView(DownloadView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """Your ratings and diary, as a CSV that Letterboxd imports."""
        return download(member(request), "csv")


class ArchiveView(DownloadView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponse:
        """Everything that you have here, as a zip that another movierec site imports."""
        return download(member(request), "zip")


urlpatterns = [
    path("exports/letterboxd/", LetterboxdView.as_view(), name="export_letterboxd"),
    path("exports/archive/", ArchiveView.as_view(), name="export_archive"),
]
