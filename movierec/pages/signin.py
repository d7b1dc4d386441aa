"""Signing up, in and out, and passwords: allauth's views, and the invitation in front of them."""

from functools import wraps
from typing import Any

from allauth.account import views
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from movierec.pages.access import Request, View
from movierec.users.adapters import INVITATION
from movierec.users.invitations import accept_invitation, usable_invitation
from movierec.users.models import User


@never_cache
@require_http_methods(["GET", "POST"])
def invitation(request: Request, key: str) -> HttpResponseBase:
    link = usable_invitation(key)
    if link is None:
        return render(request, "account/link_expired.html", status=404)
    if link.for_first_admin and isinstance(request.user, User):
        if request.method == "GET":
            return render(request, "account/become_admin.html")
        accept_invitation(invitation=link, user=request.user)
        messages.success(request, _("You are now this site’s admin."))
        return redirect("manage_training")
    request.session[INVITATION] = key
    return views.SignupView.as_view(extra_context={"invitation": link})(request)


def reset_password(request: Request) -> HttpResponseBase:
    if settings.SENDS_EMAIL:
        return views.password_reset(request)
    return render(request, "account/password_reset_by_admin.html")


def needs_email(view: View) -> View:
    @wraps(view)
    def checked(request: Request, **kwargs: Any) -> HttpResponseBase:
        if not settings.SENDS_EMAIL:
            raise Http404
        return view(request, **kwargs)

    return checked


urlpatterns = [
    path("accounts/signup/", views.signup, name="account_signup"),
    path("accounts/welcome/<slug:key>/", invitation, name="account_invitation"),
    path("accounts/login/", views.login, name="account_login"),
    path("accounts/logout/", views.logout, name="account_logout"),
    path("accounts/inactive/", views.account_inactive, name="account_inactive"),
    path("accounts/password/change/", views.password_change, name="account_change_password"),
    path("accounts/password/set/", views.password_set, name="account_set_password"),
    path("accounts/password/reset/", reset_password, name="account_reset_password"),
    path(
        "accounts/password/reset/sent/",
        needs_email(views.password_reset_done),
        name="account_reset_password_done",
    ),
    re_path(
        r"^accounts/password/reset/(?P<uidb36>[0-9A-Za-z]{1,6})-(?P<key>[-\w]+)/$",
        views.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("accounts/email/", needs_email(views.email), name="account_email"),
    re_path(
        r"^accounts/email/confirm/(?P<key>[-:\w]+)/$",
        needs_email(views.confirm_email),
        name="account_confirm_email",
    ),
]
