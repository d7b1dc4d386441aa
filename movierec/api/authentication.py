from typing import cast

from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from movierec.users.models import User
from movierec.users.tokens import user_with_token


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_with_token(key):
            return user, None
        raise AuthenticationFailed(_("This token is not valid."))


def member(request: Request) -> User:
    """The signed-in member, in a view whose permissions require one."""
    return cast(User, request.user)
