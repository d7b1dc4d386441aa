"""allauth's sign-up forms, asking no more than this site can use."""

from typing import Any

from allauth.account import forms as account
from allauth.socialaccount import forms as social
from django import forms
from django.conf import settings
from django.utils.translation import gettext as _


class Brief(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_EMAIL:
            del self.fields["email"]
        if password := self.fields.get("password1"):
            password.help_text = _("At least 8 characters, and hard to guess.")


class SignupForm(Brief, account.SignupForm):
    pass


class ProviderSignupForm(Brief, social.SignupForm):
    pass
