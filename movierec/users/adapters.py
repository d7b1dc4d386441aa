"""Where allauth asks this site what it wants."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from movierec.users.invitations import accept_invitation, usable_invitation
from movierec.users.models import Invitation, User

logger = logging.getLogger(__name__)

# The session carries an invitation through the sign-up form, or to the OIDC provider and back.
INVITATION = "invitation"


def held_invitation(request: HttpRequest) -> Invitation | None:
    key = request.session.get(INVITATION)
    return usable_invitation(key) if key else None


def remember_language(response: HttpResponse, user: User) -> HttpResponse:
    if user.language:
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            user.language,
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            samesite="Lax",
        )
    return response


class MemberBackend(AuthenticationBackend):
    def user_can_authenticate(self, user: User) -> bool:
        return user.is_active and user.is_member


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        # Kept for `save_user`, so that a link used up in between refuses the second comer.
        vars(request)[INVITATION] = invitation = held_invitation(request)
        return settings.SIGNUP == "open" or invitation is not None

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        if invitation := vars(request).get(INVITATION):
            accept_invitation(invitation=invitation, user=user)
        else:
            user.save()
        return user

    def set_password(self, user: User, password: str) -> None:
        # Saving the whole row could put back a taste version that has since moved on.
        user.set_password(password)
        user.save(update_fields=["password"])

    def pre_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse | None:
        if not user.is_member:
            return self.respond_user_inactive(request, user)
        return super().pre_login(request, user, **details)

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        return remember_language(super().post_login(request, user, **details), user)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account_settings")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        # An error page would break a sign-up, and tell a stranger which addresses have accounts.
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:
            logger.exception("The mail server did not take a message")


class ProviderAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return super().is_open_for_signup(request, sociallogin) or settings.OIDC_ADMITS_ALL

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account_settings")
