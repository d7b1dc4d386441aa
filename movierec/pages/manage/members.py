"""The admins' pages for members and invitations."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import BaseUserCreationForm
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from movierec.core.submissions.once import once
from movierec.movies.certificates import AGES
from movierec.movies.models import Movie
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message, valid
from movierec.users import invitations, queries, services
from movierec.users.models import User

PAGE_SIZE = 24

ACCESS_CHANGES = {
    "promote": {"is_staff": True},
    "demote": {"is_staff": False},
    "suspend": {"is_active": False},
    "restore": {"is_active": True},
}


class SearchForm(forms.Form):
    name = forms.CharField(required=False)
    before = forms.IntegerField(required=False)


class PrivacyForm(forms.Form):
    private = forms.BooleanField(required=False)


class AgeLimitForm(forms.Form):
    age_limit = forms.IntegerField(required=False, min_value=AGES[0], max_value=AGES[-1])


class NewMemberForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]


class InvitationForm(forms.Form):
    note = forms.CharField(required=False, max_length=100)


@admin_required
@require_safe
def members(request: MemberRequest) -> HttpResponse:
    query = valid(SearchForm(request.GET))
    found = queries.search_members(query["name"])
    # Numbered pages would count every member for each.
    rows = list(
        (found.filter(pk__lt=query["before"]) if query["before"] else found)[: PAGE_SIZE + 1]
    )
    context = {
        "members": rows[:PAGE_SIZE],
        "before": rows[PAGE_SIZE - 1].pk if len(rows) > PAGE_SIZE else None,
        "signup": queries.signup_mode(),
        "private": queries.site_is_private(),
        "always_private": settings.PRIVATE,
        "invitations": invitations.open_invitations(),
    }
    return render(request, "members/manage.html", context)


@admin_required
@require_http_methods(["GET", "POST"])
@once
def add_member(request: MemberRequest) -> HttpResponse:
    form = NewMemberForm(request.POST or None)
    if form.is_valid():
        return redirect("manage_member", form.save().pk)
    return render(request, "members/add.html", {"form": form})


@admin_required
@require_http_methods(["GET", "POST"])
def one_member(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(queries.members(), pk=pk)
    if request.method == "GET":
        return _member_page(request, member)
    if request.POST.get("change") == "age_limit":
        services.set_age_limit(user=member, **valid(AgeLimitForm(request.POST)))
        messages.success(request, _("The age limit is saved."))
        if member.age_limit is not None:
            messages.info(
                request, _("The site is private, so that signing out can’t get round it.")
            )
        return redirect("manage_member", pk)
    if request.POST.get("change") not in ACCESS_CHANGES:
        raise BadRequest
    with refusal_as_message(request):
        services.change_access(user=member, **ACCESS_CHANGES[request.POST["change"]])
        if member == request.user:
            return redirect("home")
    return redirect("manage_member", pk)


@admin_required
@never_cache
@require_POST
def reset_link(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(queries.members(), pk=pk)
    link = request.build_absolute_uri(services.password_reset_path(user=member))
    return _member_page(request, member, reset_link=link)


def _member_page(request: MemberRequest, member: User, **more: object) -> HttpResponse:
    context = {"member": member, "ages": AGES, **more}
    if member.age_limit is not None:
        context["films_left"] = Movie.objects.visible_to(member, unlisted=False).count()
    return render(request, "members/member.html", context)


@admin_required
@require_POST
@once
def delete_member(request: MemberRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(queries.members(), pk=pk)
    if request.POST.get("username", "").strip() != member.username:
        messages.error(request, _("Type their username exactly to delete the account."))
        return redirect("manage_member", pk)
    with refusal_as_message(request):
        services.delete_account(user=member)
        messages.success(request, _("The account is deleted."))
    return redirect("manage_members")


@admin_required
@require_POST
def privacy(request: MemberRequest) -> HttpResponse:
    with refusal_as_message(request):
        services.set_site_private(**valid(PrivacyForm(request.POST)))
    return redirect("manage_members")


@admin_required
@require_POST
@once
def invite(request: MemberRequest) -> HttpResponse:
    with refusal_as_message(request):
        invitations.invite(**valid(InvitationForm(request.POST)))
    return redirect("manage_members")


@admin_required
@require_POST
@once
def revoke_invitation(request: MemberRequest, pk: int) -> HttpResponse:
    link = get_object_or_404(invitations.open_invitations(), pk=pk)
    invitations.revoke_invitation(invitation=link)
    return redirect("manage_members")


urlpatterns = [
    path("manage/members/new/", add_member, name="manage_member_add"),
    path("manage/members/", members, name="manage_members"),
    path("manage/members/<int:pk>/", one_member, name="manage_member"),
    path("manage/members/<int:pk>/reset/", reset_link, name="manage_member_reset"),
    path("manage/members/<int:pk>/delete/", delete_member, name="manage_member_delete"),
    path("manage/members/privacy/", privacy, name="manage_privacy"),
    path("manage/members/invitations/", invite, name="manage_invite"),
    path(
        "manage/members/invitations/<int:pk>/revoke/",
        revoke_invitation,
        name="manage_invitation_revoke",
    ),
]
