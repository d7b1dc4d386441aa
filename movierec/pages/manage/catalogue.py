"""The set-up page: what the catalogue holds, and the button that brings it up to date."""

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from filtering import services as filtering
from movierec.catalogue.datasets.releases import TERMS
from movierec.catalogue.encoding import services as encoding
from movierec.catalogue.encoding.models import Encoding
from movierec.catalogue.enrichment import queries, services
from movierec.catalogue.enrichment.models import CATALOGUE_KINDS
from movierec.core.jobs.models import JobState
from movierec.core.submissions.once import once
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message, valid


class SourceForm(forms.Form):
    source = forms.ChoiceField(choices=[(kind, kind) for kind in CATALOGUE_KINDS])


@admin_required
@require_safe
def manage_catalogue(request: MemberRequest) -> HttpResponse:
    sources = {source.name: source for source in queries.catalogue_sources()}
    context = {
        **sources,
        "summary": queries.catalogue_summary(),
        "loading": any(source.job and source.job.unfinished for source in sources.values()),
        "contact": sources["wikidata"].service.credential or request.user.email,
        "downloads_encoder": encoding.is_on() and encoding.needs_download(),
        "encoding": encoding.is_on() and Encoding.objects.exclude(state=JobState.DONE).first(),
        "crowd": filtering.current_crowd(),
        "crowd_job": filtering.crowd_job(),
        "default_crowd": filtering.DEFAULT_CROWD,
        "terms": TERMS,
        "wikidata_films": settings.WIKIDATA_FILMS,
        "min_votes": settings.IMDB_MIN_VOTES,
    }
    return render(request, "enrichment/catalogue.html", context)


@admin_required
@require_POST
@once
def update(request: MemberRequest) -> HttpResponse:
    source = valid(SourceForm(request.POST))["source"]
    with refusal_as_message(request):
        services.update_catalogue(source=source, contact=request.POST.get("contact", ""))
    return redirect("manage_catalogue")


@admin_required
@require_POST
def stop(request: MemberRequest) -> HttpResponse:
    services.turn_off(name=valid(SourceForm(request.POST))["source"])
    return redirect("manage_catalogue")


@admin_required
@require_POST
@once
def crowd(request: MemberRequest) -> HttpResponse:
    if "remove" in request.POST:
        filtering.remove_crowd()
    else:
        filtering.request_crowd()
    return redirect("manage_catalogue")


urlpatterns = [
    path("manage/catalogue/", manage_catalogue, name="manage_catalogue"),
    path("manage/catalogue/update/", update, name="catalogue_update"),
    path("manage/catalogue/stop/", stop, name="catalogue_stop"),
    path("manage/catalogue/crowd/", crowd, name="catalogue_crowd"),
]
