from typing import cast

from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from movierec.users.models import User
from movierec.users.tokens import bearer_secret, token_holder


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        if user := token_holder(request._request):
            return user, None
        if bearer_secret(request._request) is None:
            return None
        raise AuthenticationFailed(_("This token is not valid."))


def member(request: Request) -> User:
    """The signed-in member, in a view whose permissions require one."""
    return cast(User, request.user)
