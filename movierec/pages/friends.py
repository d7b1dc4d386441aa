"""The feed, following and followers, and films sent between friends."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movierec.core.disk import optional_write
from movierec.core.submissions.once import once
from movierec.movies.models import Movie
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.refusals import refusal_as_message, refusal_in_form, valid
from movierec.pages.toasts import confirm
from movierec.social.feed.models import EventKind
from movierec.social.feed.queries import CURSOR_PATTERN, feed_of
from movierec.social.friends import history, queries, sending, services
from movierec.social.friends.models import LONGEST_NOTE
from movierec.users.models import User
from movierec.users.queries import USERNAME, named

PAGE_SIZE = 30


class FeedForm(forms.Form):
    before = forms.RegexField(CURSOR_PATTERN, required=False)


class FindForm(forms.Form):
    q = forms.CharField(required=False)


class FindableForm(forms.Form):
    findable = forms.BooleanField(required=False)


class SendForm(forms.Form):
    to = forms.CharField(label=gettext_lazy("Send it to"), widget=forms.Select)
    text = forms.CharField(
        label=gettext_lazy("A line to go with it"), max_length=LONGEST_NOTE, required=False
    )


@member_required
@require_safe
def feed(request: MemberRequest) -> HttpResponse:
    follows_anyone = queries.followed_ids(request.user).exists()
    return _tab(request, "feed", {**_feed(request), "follows_anyone": follows_anyone})


@member_required
@require_safe
def following(request: MemberRequest) -> HttpResponse:
    return _tab(request, "following", {"page": _page(request, queries.following(request.user))})


@member_required
@require_safe
def followers(request: MemberRequest) -> HttpResponse:
    user = request.user
    context = {
        "requests": _page(request, queries.requests_to(user), "requests"),
        "page": _page(request, queries.followers(user)),
        "blocked": _page(request, queries.blocked_by(user), "blocked"),
        "followed": set(user.following.values_list("followed_id", flat=True)),
    }
    return _tab(request, "followers", context)


@member_required
@require_http_methods(["GET", "POST"])
def find(request: MemberRequest) -> HttpResponse:
    user = request.user
    if request.method == "POST":
        services.set_findable(user=user, **valid(FindableForm(request.POST)))
        return confirm(request, _("Your settings are saved."))
    start = valid(FindForm(request.GET))["q"]
    page = _page(request, queries.find_members(user, start))
    follows = {f.followed_id: f for f in queries.following(user).filter(followed__in=list(page))}
    context = {
        "q": start,
        "page": page,
        "found": [(member, follows.get(member.pk)) for member in page],
        "findable": queries.is_findable(user),
    }
    return _tab(request, "find", context)


@member_required
@require_safe
def friend(request: MemberRequest, username: str) -> HttpResponse:
    user = request.user
    member = get_object_or_404(queries.known_member(user, username))
    follow = queries.following(user).filter(followed=member).first()
    order = request.GET.get("sort") if request.GET.get("sort") in ("recent", "highest") else ""
    context: dict[str, Any] = {"member": member, "follow": follow, "order": order}
    if follow and not follow.is_pending:
        if order:
            context["page"] = _page(request, history.ratings_of_friend(user, member, order))
        else:
            context |= _feed(request, member)
    return render(request, "friends/friend.html", context)


@member_required
@require_POST
def follow(request: MemberRequest, username: str) -> HttpResponse:
    member = get_object_or_404(queries.known_member(request.user, username))
    with refusal_as_message(request):
        if services.follow(user=request.user, member=member).is_pending:
            return confirm(request, _("You have asked to follow them."))
        return confirm(request, _("You follow them now."))
    return redirect("friends_following")


@member_required
@require_POST
def unfollow(request: MemberRequest, username: str) -> HttpResponse:
    if member := named(username).first():
        services.end_follow(follower=request.user, followed=member)
    messages.success(request, _("You don’t follow them any more."))
    return redirect("friends_following")


@member_required
@require_POST
def approve(request: MemberRequest, username: str) -> HttpResponse:
    with refusal_as_message(request):
        services.approve(user=request.user, username=username)
        messages.success(request, _("They can now see your ratings and your diary."))
    return redirect("friends_followers")


@member_required
@require_POST
def remove(request: MemberRequest, username: str) -> HttpResponse:
    if member := named(username).first():
        services.end_follow(follower=member, followed=request.user)
    messages.success(request, _("They don’t follow you."))
    return redirect("friends_followers")


@member_required
@require_POST
def block(request: MemberRequest, username: str) -> HttpResponse:
    member = get_object_or_404(queries.blockable_member(request.user, username))
    services.block(user=request.user, member=member)
    messages.success(request, _("They are blocked, and won’t be told."))
    return redirect("friends_followers")


@member_required
@require_POST
def unblock(request: MemberRequest, username: str) -> HttpResponse:
    if member := named(username).first():
        services.unblock(user=request.user, member=member)
    messages.success(request, _("They are no longer blocked."))
    return redirect("friends_followers")


@member_required
@require_safe
def inbox(request: MemberRequest) -> HttpResponse:
    page = _page(request, queries.inbox(request.user))
    if unread := [sent.pk for sent in page if not sent.read]:
        with optional_write():
            sending.mark_read(user=request.user, sent_ids=unread)
    return _tab(request, "inbox", {"page": page})


@member_required
@require_POST
@once
def dismiss(request: MemberRequest, pk: int) -> HttpResponse:
    sending.dismiss(sent=get_object_or_404(request.user.received_films, pk=pk))
    return redirect("friends_inbox")


@member_required
@require_http_methods(["GET", "POST"])
@once
def send(request: MemberRequest, pk: int) -> HttpResponse:
    movie = get_object_or_404(Movie.objects.visible_to(request.user), pk=pk)
    form = SendForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            sent = sending.send_film(user=request.user, movie=movie, **form.cleaned_data)
            messages.success(request, _("Sent to %(name)s.") % {"name": sent.recipient.username})
            return redirect(sent.movie)
    names = list(queries.recipients(request.user).values_list("username", flat=True))
    form.fields["to"].widget.choices = [(name, name) for name in names]
    return render(request, "friends/send.html", {"movie": movie, "form": form, "names": names})


def _tab(request: MemberRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    context |= {"tab": name, "waiting": queries.waiting_for(request.user)}
    return render(request, f"friends/{name}.html", context)


def _page(request: MemberRequest, rows: QuerySet[Any], parameter: str = "page") -> Page[Any]:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get(parameter))


def _feed(request: MemberRequest, member: User | None = None) -> dict[str, Any]:
    items, older = feed_of(request.user, member=member, **valid(FeedForm(request.GET)))
    # A viewing or a comment shows the stars too, so the rating needs no line of its own.
    starred = {(item.member, item.movie) for item in items if item.kind != EventKind.RATING}
    lines = [i for i in items if i.kind != EventKind.RATING or (i.member, i.movie) not in starred]
    return {"items": lines, "older": str(older) if older else ""}


MEMBER = rf"^friends/members/{USERNAME}/"

urlpatterns = [
    path("friends/", feed, name="friends"),
    path("friends/following/", following, name="friends_following"),
    path("friends/followers/", followers, name="friends_followers"),
    path("friends/find/", find, name="friends_find"),
    path("friends/inbox/", inbox, name="friends_inbox"),
    path("friends/inbox/<int:pk>/dismiss/", dismiss, name="friends_dismiss"),
    path("films/<int:pk>/send/", send, name="friends_send"),
    re_path(rf"{MEMBER}$", friend, name="friend"),
    re_path(rf"{MEMBER}follow/$", follow, name="friend_follow"),
    re_path(rf"{MEMBER}unfollow/$", unfollow, name="friend_unfollow"),
    re_path(rf"{MEMBER}approve/$", approve, name="friend_approve"),
    re_path(rf"{MEMBER}remove/$", remove, name="friend_remove"),
    re_path(rf"{MEMBER}block/$", block, name="friend_block"),
    re_path(rf"{MEMBER}unblock/$", unblock, name="friend_unblock"),
]
