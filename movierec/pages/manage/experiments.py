"""Offline experiments, for admins."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from filtering.queries import MODELS
from movierec.core.jobs import services as jobs
from movierec.core.submissions.once import once
from movierec.experiments import offline, tables
from movierec.experiments.downloads import csv_download
from movierec.experiments.kinds import DEFAULT_MAX_RATERS, DESCRIPTIONS, MOST_RATERS, Kind
from movierec.experiments.models import Experiment
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_in_form

PAGE_SIZE = 10


class ExperimentForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        choices=Kind.choices,
        initial=[Kind.DIARIES_COMMUNITY, Kind.ONE_DATE],
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": _("Choose at least one experiment.")},
    )
    model_names = forms.MultipleChoiceField(
        label=_("Models"),
        help_text=_("With none ticked, each experiment compares its usual models."),
        choices=[(name, name) for name in MODELS],
        required=False,
        widget=forms.CheckboxSelectMultiple(attrs={"class": "model-choices"}),
    )
    max_raters = forms.IntegerField(
        label=_("Most raters to use"),
        help_text=_("A site with more is sampled at random, to keep the experiment short."),
        initial=DEFAULT_MAX_RATERS,
        min_value=1,
        max_value=MOST_RATERS,
    )

    def described_kinds(self) -> list[tuple[object, object]]:
        return list(zip(self["kinds"], (DESCRIPTIONS[kind] for kind in Kind), strict=True))


@admin_required
@once
def experiments(request: MemberRequest) -> HttpResponse:
    form = ExperimentForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_in_form(form):
            return redirect("manage_experiment", offline.start_experiment(**form.cleaned_data).pk)
    page = Paginator(offline.all_experiments(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "experiments/list.html", {"form": form, "page": page})


@admin_required
def experiment(request: MemberRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Experiment, pk=pk)
    context: dict[str, object] = {"job": job}
    if report := offline.report_of(job):
        sections = tables.sections(report, job.kinds)
        first = next((s for s in sections if s.figures), sections[0])
        chosen = next((s for s in sections if s.kind == request.GET.get("show")), first)
        context |= {"report": report, "sections": sections, "section": chosen}
    return render(request, "experiments/detail.html", context)


@admin_required
def download(request: MemberRequest, pk: int) -> HttpResponse:
    return csv_download(pk)


@admin_required
@require_POST
def cancel(request: MemberRequest, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(Experiment, pk=pk))
    return redirect("manage_experiment", pk)


urlpatterns = [
    path("manage/experiments/", experiments, name="manage_experiments"),
    path("manage/experiments/<int:pk>/", experiment, name="manage_experiment"),
    path("manage/experiments/<int:pk>/csv/", download, name="manage_experiment_csv"),
    path("manage/experiments/<int:pk>/cancel/", cancel, name="manage_experiment_cancel"),
]
