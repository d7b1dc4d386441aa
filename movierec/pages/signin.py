"""Signing up, in and out, and passwords: allauth's views, and the invitation in front of them."""

from functools import wraps
from typing import Any

from allauth.account import views
from allauth.account.models import EmailConfirmationHMAC
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import authenticate, login
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.views import i18n
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from movierec.core.submissions.once import once
from movierec.core.submissions.origin import referring_page
from movierec.pages.access import MemberRequest, Request, View, member_required
from movierec.users.adapters import CHOSEN_LANGUAGE, INVITATION, mail_was_refused
from movierec.users.invitations import accept_invitation, usable_invitation
from movierec.users.models import USERNAME_TAKEN, User
from movierec.users.services import change_preferences


class SignupView(views.SignupView):
    def form_valid(self, form: Any) -> HttpResponseBase:
        try:
            return super().form_valid(form)
        except IntegrityError:  # Someone took the name after the form had checked it.
            form.add_error("username", USERNAME_TAKEN)
            return self.form_invalid(form)


class PasswordResetView(views.PasswordResetView):
    def form_valid(self, form: Any) -> HttpResponseBase:
        response = super().form_valid(form)
        return self.form_invalid(form) if mail_was_refused(self.request) else response


def sign_up_once(view: View) -> View:
    """A browser that sends a form twice drops the first answer, and its session cookie with it."""

    def sign_in(request: HttpRequest) -> None:
        name, password = request.POST.get("username", ""), request.POST.get("password1", "")
        if user := authenticate(request, username=name, password=password):
            login(request, user)

    return once(view, on_repeat=sign_in)


@login_not_required
@never_cache
@sign_up_once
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
        return redirect("home")
    request.session[INVITATION] = key
    return SignupView.as_view(extra_context={"invitation": link})(request)


@login_not_required
@once
def reset_password(request: Request) -> HttpResponseBase:
    if settings.SENDS_EMAIL:
        return PasswordResetView.as_view()(request)
    return render(request, "account/password_reset_by_admin.html")


def email(request: Request) -> HttpResponseBase:
    """allauth sends one link every few minutes, and says nothing when it holds one back."""
    waiting = len(messages.get_messages(request))
    response = views.email(request)
    said_nothing = len(messages.get_messages(request)) == waiting
    if "action_send" in request.POST and said_nothing:
        messages.info(request, _("A link was sent just now. Wait three minutes to get another."))
    return response


@member_required
def confirm_email(request: MemberRequest, key: str) -> HttpResponseBase:
    """Only the account's member may confirm. The link for a mistyped address goes to a stranger."""
    confirmation = EmailConfirmationHMAC.from_key(key)
    if confirmation and confirmation.email_address.user != request.user:
        return render(request, "account/email_confirm.html", {"other_account": True}, status=403)
    if confirmation and not confirmation.email_address.can_set_verified():
        return render(request, "account/email_confirm.html", {"confirmation": confirmation})
    return views.confirm_email(request, key=key)


@login_not_required
def set_language(request: Request) -> HttpResponseBase:
    """Django's view, and the choice is also kept for the account."""
    language = request.POST.get("language")
    if language in dict(settings.LANGUAGES):
        if isinstance(request.user, User):
            change_preferences(user=request.user, language=language)
        else:
            request.session[CHOSEN_LANGUAGE] = language
    response = i18n.set_language(request)
    if "Location" in response and "next" not in request.POST:
        response["Location"] = referring_page(request)  # Django's guess ignores the site's path.
    return response


def needs_email(view: View) -> View:
    @wraps(view)
    def checked(request: Request, **kwargs: Any) -> HttpResponseBase:
        if not settings.SENDS_EMAIL:
            raise Http404
        return view(request, **kwargs)

    return checked


urlpatterns = [
    path("i18n/setlang/", set_language, name="set_language"),
    path("accounts/signup/", sign_up_once(SignupView.as_view()), name="account_signup"),
    path("accounts/welcome/<slug:key>/", invitation, name="account_invitation"),
    path("accounts/login/", views.login, name="account_login"),
    path("accounts/logout/", views.logout, name="account_logout"),
    path("accounts/inactive/", login_not_required(views.account_inactive), name="account_inactive"),
    path("accounts/password/change/", once(views.password_change), name="account_change_password"),
    path("accounts/password/set/", once(views.password_set), name="account_set_password"),
    path("accounts/password/reset/", reset_password, name="account_reset_password"),
    path(
        "accounts/password/reset/sent/",
        login_not_required(needs_email(views.password_reset_done)),
        name="account_reset_password_done",
    ),
    re_path(
        r"^accounts/password/reset/(?P<uidb36>[0-9A-Za-z]{1,6})-(?P<key>[-\w]+)/$",
        once(views.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
    path("accounts/email/", needs_email(once(email)), name="account_email"),
    re_path(
        r"^accounts/email/confirm/(?P<key>[-:\w]+)/$",
        needs_email(confirm_email),
        name="account_confirm_email",
    ),
]
