"""A/B tests, for admins."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from filtering import queries, services
from filtering.models import Trigger
from movierec.core.submissions.once import once
from movierec.experiments import abtests, tallies
from movierec.experiments.models import ABTest
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message
from movierec.users.queries import members

PAGE_SIZE = 10


@admin_required
def overview(request: MemberRequest) -> HttpResponse:
    abtests.refresh_latest()
    page = Paginator(abtests.all_tests(), PAGE_SIZE).get_page(request.GET.get("page"))
    running = next((test for test in page if not test.ended_at), None)
    context: dict[str, Any] = {
        "page": page,
        "running": running,
        "past": [test for test in page if test.ended_at],
        "needed": tallies.NEEDED,
        "too_small": members().count() < 2 * tallies.NEEDED["members"],
    }
    if running:
        context["bars"] = [(label, *percentages(arm["share"])) for label, arm in running.arms]
        if running.results and running.results["lead"]:
            context["lead"] = percentages(running.results["lead"])
    else:
        context |= {
            "live": queries.live_run(),
            "last_run": queries.past_runs().first(),
            "challengers": abtests.possible_challengers(),
            "models": queries.MODELS,
        }
    return render(request, "experiments/abtests.html", context)


def percentages(interval: dict[str, Any]) -> list[float | None]:
    return [interval[part] and 100 * interval[part] for part in ("value", "low", "high")]


@admin_required
@require_POST
@once
def start(request: MemberRequest) -> HttpResponse:
    field = forms.ModelChoiceField(abtests.possible_challengers())
    with refusal_as_message(request):
        abtests.start_test(challenger=field.clean(request.POST.get("challenger")))
        messages.success(request, _("The test has started."))
    return redirect("manage_abtests")


@admin_required
@require_POST
@once
def train_challenger(request: MemberRequest) -> HttpResponse:
    name = request.POST.get("model", "")
    with refusal_as_message(request):
        services.request_training(trigger=Trigger.ADMIN, model_name=name, goes_live=False)
        messages.success(request, _("Training is under way."))
    return redirect("manage_abtests")


@admin_required
@require_POST
@once
def end(request: MemberRequest, pk: int) -> HttpResponse:
    test, promote = get_object_or_404(ABTest, pk=pk), "promote" in request.POST
    with refusal_as_message(request):
        abtests.end_test(test=test, promote=promote)
        text = _("The test has ended, and %(model)s serves everyone.")
        messages.success(request, text % {"model": test.challenger if promote else test.control})
    return redirect("manage_abtests")


urlpatterns = [
    path("manage/ab-tests/", overview, name="manage_abtests"),
    path("manage/ab-tests/start/", start, name="manage_abtest_start"),
    path("manage/ab-tests/train/", train_challenger, name="manage_abtest_train"),
    path("manage/ab-tests/<int:pk>/end/", end, name="manage_abtest_end"),
]
