"""What a comment's author is offered once the comment has been read."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from movierec.comments import queries
from movierec.comments.services import edit_comment
from movierec.opinions.services import decline
from movierec.pages.access import MemberRequest, member_required


@member_required
@require_http_methods(["GET", "POST"])
def offers(request: MemberRequest, pk: int) -> HttpResponse:
    """Suggested stars are accepted through the ordinary rating form, so they have its Undo."""
    comment = queries.own_comment(request.user, pk)
    if request.method == "POST":
        if "cover" in request.POST:
            edit_comment(user=request.user, comment=comment, spoiler=True)
        else:
            decline(user=request.user, comment=comment, offer=request.POST.get("decline", ""))
        comment = queries.visible_comment(request.user, pk)
    if not request.htmx:
        return redirect(comment)
    return render(request, "comments/comment.html", {"comment": comment})


urlpatterns = [path("comments/<int:pk>/offers/", offers, name="comment_offers")]
