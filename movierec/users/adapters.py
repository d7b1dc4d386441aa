"""This site's answers to the questions that allauth asks of its adapters."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from movierec.users.invitations import accept_invitation, usable_invitation
from movierec.users.models import USERNAME_TAKEN, Invitation, User
from movierec.users.queries import named, signup_mode

logger = logging.getLogger(__name__)

# The session carries an invitation through the sign-up form, or to the OIDC provider and back.
INVITATION = "invitation"
# It also carries a visitor's choice of language to their account. The cookie can't do that,
# because it may have been left by the last member who used the browser.
CHOSEN_LANGUAGE = "chosen_language"


def held_invitation(request: HttpRequest) -> Invitation | None:
    key = request.session.get(INVITATION)
    return usable_invitation(key) if key else None


def mail_was_refused(request: HttpRequest) -> bool:
    return getattr(request, "mail_refused", False)


def remember_language(response: HttpResponse, user: User) -> HttpResponse:
    if user.language:
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            user.language,
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            path=settings.LANGUAGE_COOKIE_PATH,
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
        return signup_mode(request) == "open" or invitation is not None

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = super().clean_username(User.normalize_username(username), shallow=True)
        if not shallow and named(username).exists():
            raise ValidationError(USERNAME_TAKEN)
        return username

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        if user := named(credentials.get("username", "")).first():
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)

    def forget_wrong_passwords(self, user: User) -> None:
        self._delete_login_attempts_cached_email(self.request, username=user.username)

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
        if user.is_staff and details["signup"]:  # Home has the checklist for setting up.
            details["redirect_url"] = details["redirect_url"] or reverse("home")
        if language := request.session.pop(CHOSEN_LANGUAGE, None):
            user.language = language
            user.save(update_fields=["language"])
        return remember_language(super().post_login(request, user, **details), user)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account_settings")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("The mail server did not take a message: %s", error)
            self.request.mail_refused = True
            messages.error(
                self.request,
                _("The e-mail could not be sent. Try again later, or tell the site’s admin."),
            )

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str = "",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        says_sent = message_template == "account/messages/email_confirmation_sent.txt"
        if not (says_sent and mail_was_refused(request)):
            super().add_message(request, level, message_template, *args, **kwargs)


class ProviderAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return super().is_open_for_signup(request, sociallogin) or settings.OIDC_ADMITS_ALL

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account_settings")
