"""What follows from a new password, whether a page, the API or a command set it."""

from allauth.account.adapter import get_adapter
from django.utils.translation import gettext as _

from movierec.users.models import User
from movierec.users.signals import tokens_revoked


class AfterPasswordChange:
    """Listed among the password validators, because Django tells those of every change."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return _("A new password revokes the account’s API tokens.")

    def password_changed(self, password: str, user: User) -> None:
        user.tokens.all().delete()
        tokens_revoked.send(User, user=user)
        get_adapter().forget_wrong_passwords(user)
