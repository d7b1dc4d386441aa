"""The admin's dashboard: retraining, past runs and how the workers are doing."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from filtering import queries, services
from filtering.models import TrainingRun, Trigger
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import JobState
from movierec.core.submissions.once import once
from movierec.experiments import offline
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message, valid

RUNS_A_PAGE = 10
RUNS_PLOTTED = 30


class TrainingForm(forms.Form):
    model = forms.ChoiceField(choices=[(name, name) for name in queries.MODELS], required=False)
    aside = forms.BooleanField(required=False)


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
@once
def dashboard(request: MemberRequest) -> HttpResponse:
    if request.method == "POST":
        choices = valid(TrainingForm(request.POST))
        with refusal_as_message(request):
            services.request_training(
                trigger=Trigger.ADMIN,
                model_name=choices["model"] or None,
                goes_live=not choices["aside"],
            )
        return redirect("manage_training")

    live = queries.live_run()
    latest = queries.past_runs().first()
    measured = queries.past_runs().filter(ndcg__isnull=False)
    # Figures from different test dates say nothing about each other.
    comparable = measured.filter(tested_from=measured.values_list("tested_from", flat=True).first())
    figures = list(comparable.values_list("pk", "ndcg", "coverage")[:RUNS_PLOTTED])[::-1]
    context = {
        "live": live,
        "latest": latest,
        "challenger": queries.challenger_run(),
        "blocked_by": latest and latest.state == JobState.QUEUED and offline.running_experiment(),
        "page": Paginator(queries.past_runs(), RUNS_A_PAGE).get_page(request.GET.get("page")),
        "status": queries.site_status(),
        "stages": [(_(stage), seconds) for stage, seconds in live.seconds] if live else [],
        "quality": figures
        and {
            _("Accuracy (nDCG)"): [(f"#{pk}", ndcg) for pk, ndcg, _coverage in figures],
            _("Coverage"): [(f"#{pk}", coverage) for pk, _ndcg, coverage in figures],
        },
    }
    return render(request, "training/dashboard.html", context)


@admin_required
@require_safe
def research(request: MemberRequest) -> HttpResponse:
    """The choice of another model. Its form goes to the dashboard, which shows the run."""
    context = {"models": queries.MODELS, "live": queries.live_run()}
    return render(request, "experiments/models.html", context)


@admin_required
@require_POST
def make_live(request: MemberRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(TrainingRun, pk=pk)
    with refusal_as_message(request):
        services.make_live(run)
        messages.success(request, _("Run %(run)s is now live.") % {"run": run})
    return redirect("manage_training")


@admin_required
@require_POST
def cancel(request: MemberRequest, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(TrainingRun, pk=pk))
    return redirect("manage_training")


urlpatterns = [
    path("manage/", dashboard, name="manage_training"),
    path("manage/research/", research, name="manage_research"),
    path("manage/runs/<int:pk>/make-live/", make_live, name="training_make_live"),
    path("manage/runs/<int:pk>/cancel/", cancel, name="training_cancel"),
]
