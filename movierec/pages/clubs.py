"""Starting, joining and running a club. To an outsider a club doesn't exist."""

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from movierec.clubs import queries, services
from movierec.clubs.models import Membership
from movierec.core.submissions.once import once
from movierec.pages.access import MemberRequest, Request, member_required
from movierec.pages.refusals import refusal_as_message, refusal_in_form
from movierec.users.models import User


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("The club’s name"), max_length=80)


def membership(request: MemberRequest, pk: int) -> Membership:
    return get_object_or_404(queries.in_club(request.user, pk))


@member_required
@require_http_methods(["GET", "POST"])
@once
def clubs(request: MemberRequest) -> HttpResponse:
    form = NameForm(request.POST or None)
    if form.is_valid():
        with refusal_in_form(form):
            host = services.create_club(user=request.user, **form.cleaned_data)
            services.invite(by=host)
            return redirect("club_members", host.club_id)
    context = {"form": form, "memberships": queries.memberships_of(request.user)}
    return render(request, "clubs/clubs.html", context)


@require_http_methods(["GET", "POST"])
def join(request: Request, key: str) -> HttpResponse:
    """A visitor who has the link sees the club's name, and comes back here once signed in."""
    link = queries.open_invitations().filter(key=key).first()
    if link is None:
        return render(request, "account/link_expired.html", status=404)
    if not isinstance(request.user, User):
        if request.method == "POST":
            return redirect_to_login(request.path)
    elif queries.in_club(request.user, link.club_id).exists():
        return redirect(link.club)
    elif request.method == "POST":
        with refusal_as_message(request):
            services.join(user=request.user, invitation=link)
            return redirect(link.club)
    context = {"club": link.club, "club_will_see": services.CLUB_WILL_SEE}
    return render(request, "clubs/join.html", context)


@member_required
@require_http_methods(["GET", "POST"])
def members(request: MemberRequest, pk: int) -> HttpResponse:
    me = membership(request, pk)
    form = NameForm(request.POST or None, initial={"name": me.club.name})
    if form.is_valid():
        services.rename_club(by=me, **form.cleaned_data)
        return redirect("club_members", pk)
    context = {
        "me": me,
        "club": me.club,
        "form": form,
        "roster": queries.roster(me.club),
        "invitations": queries.invitations_for(me),
        "club_will_see": services.CLUB_WILL_SEE,
    }
    return render(request, "clubs/members.html", context)


@member_required
@require_POST
@once
def invite(request: MemberRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        services.invite(by=membership(request, pk))
    return redirect("club_members", pk)


@member_required
@require_POST
def revoke(request: MemberRequest, pk: int, invitation_id: int) -> HttpResponse:
    services.revoke_invitation(by=membership(request, pk), invitation_id=invitation_id)
    messages.success(request, _("That link no longer works."))
    return redirect("club_members", pk)


@member_required
@require_POST
@once
def remove(request: MemberRequest, pk: int, member_id: int) -> HttpResponse:
    me = membership(request, pk)
    if not (member := me.club.memberships.filter(pk=member_id).first()):
        messages.info(request, _("They have left the club."))
        return redirect("club_members", pk)
    services.remove_member(by=me, member=member)
    if member.user_id == request.user.pk:
        messages.success(request, _("You have left the club."))
        return redirect("clubs")
    messages.success(request, _("They are out of the club, and its old links no longer work."))
    return redirect("club_members", pk)


@member_required
@require_POST
@once
def hand_over(request: MemberRequest, pk: int, member_id: int) -> HttpResponse:
    me = membership(request, pk)
    with refusal_as_message(request):
        services.hand_over(by=me, member=get_object_or_404(me.club.memberships, pk=member_id))
    return redirect("club_members", pk)


@member_required
@require_POST
@once
def close(request: MemberRequest, pk: int) -> HttpResponse:
    services.close_club(by=membership(request, pk))
    messages.success(request, _("The club is closed."))
    return redirect("clubs")


urlpatterns = [
    path("clubs/", clubs, name="clubs"),
    path("clubs/join/<slug:key>/", join, name="club_join"),
    path("clubs/<int:pk>/members/", members, name="club_members"),
    path("clubs/<int:pk>/members/<int:member_id>/remove/", remove, name="club_remove"),
    path("clubs/<int:pk>/members/<int:member_id>/host/", hand_over, name="club_hand_over"),
    path("clubs/<int:pk>/invitations/", invite, name="club_invite"),
    path("clubs/<int:pk>/invitations/<int:invitation_id>/revoke/", revoke, name="club_revoke"),
    path("clubs/<int:pk>/close/", close, name="club_close"),
]
