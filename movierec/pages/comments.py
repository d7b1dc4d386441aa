"""Reading, writing and reporting comments. These are plain forms, so they need no JavaScript."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movierec.comments import queries, services
from movierec.comments.models import Comment, ReportReason
from movierec.core.submissions.once import once
from movierec.opinions.models import Tone
from movierec.pages.access import MemberRequest, Request, member_required
from movierec.pages.movies import visible_film
from movierec.pages.refusals import refusal_in_form
from movierec.pages.toasts import confirm

THREADS_A_PAGE = 10
COMMENTS_A_PAGE = 20
LAST_REPLIES = 2


class CommentForm(forms.Form):
    text = forms.CharField(label=gettext_lazy("Your comment"), widget=forms.Textarea({"rows": 8}))
    spoiler = forms.BooleanField(label=gettext_lazy("Contains spoilers"), required=False)


class NewCommentForm(CommentForm):
    parent = forms.IntegerField(required=False, widget=forms.HiddenInput)


class ReportForm(forms.Form):
    reason = forms.ChoiceField(
        label=gettext_lazy("What is wrong with it?"), choices=ReportReason, widget=forms.RadioSelect
    )
    note = forms.CharField(
        label=gettext_lazy("Anything the admins should know (optional)"),
        max_length=500,
        required=False,
    )


@require_safe
def film_comments(request: Request, pk: int) -> HttpResponse:
    movie = visible_film(request, pk)
    tone = request.GET.get("tone", "")
    tone = tone if tone in Tone.values else ""
    heads = queries.threads_on(movie, request.user, tone)
    page = Paginator(heads, THREADS_A_PAGE).get_page(request.GET.get("page"))
    threads = queries.with_last_replies(list(page), request.user, LAST_REPLIES)
    context = {"movie": movie, "page": page, "threads": threads}
    return render(request, "comments/film.html", context | {"tone": tone, "tones": Tone.choices})


@require_safe
def thread(request: Request, pk: int) -> HttpResponse:
    """A whole thread. A reply's address opens it at that reply's page."""
    comment = queries.visible_comment(request.user, pk)
    head = (
        queries.visible_comment(request.user, comment.parent_id) if comment.parent_id else comment
    )
    replies = queries.replies_to(head, request.user)
    number = request.GET.get("page") or replies.filter(pk__lt=pk).count() // COMMENTS_A_PAGE + 1
    page = Paginator(replies, COMMENTS_A_PAGE).get_page(number)
    context = {"movie": head.movie, "page": page, "threads": [queries.Thread(head, list(page))]}
    return render(request, "comments/thread.html", context | {"head": head})


@member_required
@require_http_methods(["GET", "POST"])
@once
def write(request: MemberRequest, pk: int) -> HttpResponse:
    movie = visible_film(request, pk)
    form = NewCommentForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            comment = services.write_comment(user=request.user, movie=movie, **form.cleaned_data)
            if comment.parent_id:
                return redirect(comment)
            return redirect(f"{movie.get_absolute_url()}#comment-{comment.pk}")
    if form.has_error("parent"):
        # The thread has gone, so the same words are offered as a comment of their own.
        messages.warning(
            request,
            _("The comment you are replying to has gone. You can post this as a new comment."),
        )
        form = NewCommentForm(initial={key: request.POST.get(key) for key in ("text", "spoiler")})
    return render(request, "comments/form.html", {"movie": movie, "form": form})


@member_required
@require_http_methods(["GET", "POST"])
def edit(request: MemberRequest, pk: int) -> HttpResponse:
    comment = queries.own_comment(request.user, pk)
    form = CommentForm(request.POST or None, initial=vars(comment))
    if comment.covered:
        form.fields["spoiler"].disabled = True
        form.fields["spoiler"].help_text = _("An admin has covered this comment as a spoiler.")
    if form.is_valid():
        with refusal_in_form(form):
            services.edit_comment(user=request.user, comment=comment, **form.cleaned_data)
            return redirect(comment)
    return render(request, "comments/form.html", _about(comment, form))


@member_required
@require_http_methods(["GET", "POST"])
@once
def delete(request: MemberRequest, pk: int) -> HttpResponse:
    if request.method == "POST" and queries.is_gone(pk):
        messages.success(request, _("The comment is deleted."))
        return redirect("my_comments")
    comment = queries.visible_comment(request.user, pk)
    if not services.may_delete(request.user, comment):
        raise PermissionDenied
    if request.method == "GET":
        return render(request, "comments/delete.html", _about(comment))
    services.delete_comment(user=request.user, comment=comment)
    messages.success(request, _("The comment is deleted."))
    return redirect("my_comments") if comment.private else redirect(comment.movie)


@member_required
@require_http_methods(["GET", "POST"])
def report(request: MemberRequest, pk: int) -> HttpResponse:
    comment = queries.visible_comment(request.user, pk)
    form = ReportForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            services.report_comment(user=request.user, comment=comment, **form.cleaned_data)
            messages.success(request, _("Thank you. An admin will look at it."))
            return redirect(comment.movie)
    return render(request, "comments/report.html", _about(comment, form))


@member_required
@require_safe
def my_comments(request: MemberRequest) -> HttpResponse:
    comments = queries.written_by(request.user)
    private = comments.filter(private=True)
    shown = private if request.GET.get("private") else comments
    page = Paginator(shown, COMMENTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "comments/mine.html", {"page": page, "private": private.count()})


@member_required
@require_POST
def publish(request: MemberRequest, pk: int) -> HttpResponse:
    services.publish_comment(user=request.user, comment=queries.visible_comment(request.user, pk))
    return confirm(request, _("Your review is published."))


@member_required
@require_POST
@once
def publish_all(request: MemberRequest) -> HttpResponse:
    count = services.publish_all(user=request.user)
    message = ngettext("%(count)d review is published.", "%(count)d reviews are published.", count)
    messages.success(request, message % {"count": count})
    return redirect("my_comments")


def _about(comment: Comment, form: forms.Form | None = None) -> dict[str, object]:
    return {"movie": comment.movie, "comment": comment, "form": form}


urlpatterns = [
    path("films/<int:pk>/comments/", film_comments, name="film_comments"),
    path("films/<int:pk>/comments/new/", write, name="comment_write"),
    path("comments/", my_comments, name="my_comments"),
    path("comments/publish/", publish_all, name="comments_publish"),
    path("comments/<int:pk>/", thread, name="comment"),
    path("comments/<int:pk>/edit/", edit, name="comment_edit"),
    path("comments/<int:pk>/delete/", delete, name="comment_delete"),
    path("comments/<int:pk>/report/", report, name="comment_report"),
    path("comments/<int:pk>/publish/", publish, name="comment_publish"),
]
