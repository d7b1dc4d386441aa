"""allauth's forms, changed to fit this site."""

from typing import Any

from allauth.account import forms as account
from allauth.socialaccount import forms as social
from django import forms
from django.conf import settings
from django.utils.translation import gettext as _


class SignupMixin(forms.Form):
    """Asks for an e-mail address only if the site can send mail."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_EMAIL:
            del self.fields["email"]
        if password := self.fields.get("password1"):
            password.help_text = _("At least 8 characters, and hard to guess.")


class SignupForm(SignupMixin, account.SignupForm):
    pass


class ProviderSignupForm(SignupMixin, social.SignupForm):
    pass


class ResetPasswordForm(account.ResetPasswordForm):
    def clean_email(self) -> str:
        """An address that was never confirmed may be a stranger's, so it gets no link."""
        email = super().clean_email()
        self.users: list[Any] = [
            user
            for user in self.users
            if user.emailaddress_set.filter(email__iexact=email, verified=True).exists()
        ]
        return email
