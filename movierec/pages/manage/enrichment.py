"""The admin's page for Wikidata and TMDB."""

from babel import Locale
from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from movierec.catalogue.enrichment import queries, services
from movierec.catalogue.enrichment.models import SWITCHED_SERVICES, EnrichmentJob
from movierec.core.jobs import services as jobs
from movierec.core.submissions.once import once
from movierec.movies.countries import reader_locale
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message, valid
from movierec.users.queries import site_is_private


class LanguagesForm(forms.Form):
    languages = forms.MultipleChoiceField(
        choices=[(code, code) for code in services.TITLE_LANGUAGES], required=False
    )


class JobForm(forms.Form):
    kind = forms.ChoiceField(choices=EnrichmentJob.Kind.choices)
    query = forms.CharField(max_length=200, required=False)
    year_from = forms.IntegerField(required=False)
    year_to = forms.IntegerField(required=False)


@admin_required
@require_safe
def manage_enrichment(request: MemberRequest) -> HttpResponse:
    latest = queries.latest_jobs()
    search = latest.get(EnrichmentJob.Kind.SEARCH)
    context = {
        **queries.services(),
        "jobs": latest,
        "hits": queries.hits(search) if search else [],
        "first_year": services.FIRST_YEAR,
        "this_year": timezone.localdate().year,
        "languages": sorted((_language_name(code), code) for code in services.TITLE_LANGUAGES),
        "private": site_is_private(request),
        "poster_bytes": queries.poster_bytes(),
        "posters_mb": settings.POSTERS_MB,
    }
    return render(request, "enrichment/manage.html", context)


@admin_required
@require_POST
def switch(request: MemberRequest, name: str) -> HttpResponse:
    with refusal_as_message(request):
        if "off" in request.POST:
            services.turn_off(name=name)
        else:
            services.turn_on(name=name, credential=request.POST.get("credential", ""))
    return redirect("manage_enrichment")


@admin_required
@require_POST
@once
def start(request: MemberRequest) -> HttpResponse:
    with refusal_as_message(request):
        services.request_job(**valid(JobForm(request.POST)))
    return redirect("manage_enrichment")


@admin_required
@require_POST
def cancel(request: MemberRequest, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(EnrichmentJob, pk=pk))
    return redirect("manage_enrichment")


@admin_required
@require_POST
def add(request: MemberRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(EnrichmentJob, pk=pk)
    with refusal_as_message(request):
        movie = services.add_hit(job=job, item=request.POST.get("item", ""))
        messages.success(request, _("%(film)s is in the catalogue.") % {"film": movie})
    return redirect("manage_enrichment")


@admin_required
@require_POST
def choose_languages(request: MemberRequest) -> HttpResponse:
    with refusal_as_message(request):
        services.choose_languages(**valid(LanguagesForm(request.POST)))
        messages.success(request, _("Your settings are saved."))
    return redirect("manage_enrichment")


def _language_name(code: str) -> str:
    return Locale.parse(code, sep="-").get_display_name(reader_locale()) or code


urlpatterns = [
    path("manage/enrichment/languages/", choose_languages, name="enrichment_languages"),
    path("manage/enrichment/", manage_enrichment, name="manage_enrichment"),
    *(
        path(f"manage/enrichment/{name}/", switch, {"name": name}, name=f"enrichment_{name}")
        for name in SWITCHED_SERVICES
    ),
    path("manage/enrichment/jobs/", start, name="enrichment_start"),
    path("manage/enrichment/jobs/<int:pk>/cancel/", cancel, name="enrichment_cancel"),
    path("manage/enrichment/jobs/<int:pk>/add/", add, name="enrichment_add"),
]
