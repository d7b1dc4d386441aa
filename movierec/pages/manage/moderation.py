"""The queue of reported comments."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from movierec.comments import queries, services
from movierec.pages.access import MemberRequest, admin_required


@admin_required
@require_safe
def queue(request: MemberRequest) -> HttpResponse:
    page = Paginator(queries.reported(), 10).get_page(request.GET.get("page"))
    return render(request, "comments/moderation.html", {"page": page})


@admin_required
@require_POST
def settle(request: MemberRequest, pk: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    if verdict not in services.VERDICTS:
        raise BadRequest
    if queries.is_gone(pk):
        messages.info(request, _("This comment was deleted."))
    else:
        services.settle_reports(comment=queries.visible_comment(request.user, pk), verdict=verdict)
    return redirect("manage_moderation")


urlpatterns = [
    path("manage/moderation/", queue, name="manage_moderation"),
    path("manage/moderation/<int:pk>/", settle, name="manage_verdict"),
]
