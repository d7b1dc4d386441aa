"""The queue of reported comments."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from movierec.comments import moderation, queries
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message
from movierec.pages.toasts import confirm

DONE = {
    "keep": gettext_lazy("The comment stays."),
    "cover": gettext_lazy("The comment is covered."),
    "remove": gettext_lazy("The comment is deleted."),
}


@admin_required
@require_safe
def queue(request: MemberRequest) -> HttpResponse:
    page = Paginator(queries.reported(), 10).get_page(request.GET.get("page"))
    return render(request, "comments/moderation.html", {"page": page})


@admin_required
@require_POST
def settle(request: MemberRequest, pk: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    if verdict not in moderation.VERDICTS:
        raise BadRequest
    if queries.is_gone(pk):
        messages.info(request, _("This comment was deleted."))
        return redirect("manage_moderation")
    comment = queries.visible_comment(request.user, pk)
    fields = {"before": moderation.settle_reports(comment=comment, verdict=verdict)}
    return confirm(
        request, str(DONE[verdict]), {"url": reverse("manage_unsettle"), "fields": fields}
    )


@admin_required
@require_POST
def unsettle(request: MemberRequest) -> HttpResponse:
    with refusal_as_message(request):
        moderation.undo_verdict(before=request.POST.get("before", ""))
    return redirect("manage_moderation")


urlpatterns = [
    path("manage/moderation/", queue, name="manage_moderation"),
    path("manage/moderation/undo/", unsettle, name="manage_unsettle"),
    path("manage/moderation/<int:pk>/", settle, name="manage_verdict"),
]
