"""Taking a history out."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from movierec.imports.exporting import download
from movierec.pages.access import MemberRequest, member_required


@member_required
@require_safe
def exports(request: MemberRequest) -> HttpResponse:
    return render(request, "imports/exports.html")


@member_required
@require_safe
def export_file(request: MemberRequest, suffix: str) -> HttpResponse:
    return download(request.user, suffix)


urlpatterns = [
    path("export/", exports, name="exports"),
    path("export/letterboxd.csv", export_file, {"suffix": "csv"}, name="export_letterboxd"),
    path("export/archive.zip", export_file, {"suffix": "zip"}, name="export_archive"),
]
