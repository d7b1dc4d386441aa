"""API tokens."""

import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from movierec.users.models import Token, User
from movierec.users.queries import members

MOST_TOKENS = 1000


def create_token(*, user: User, name: str = "") -> str:
    """The token's text, which can't be read back later."""
    if user.tokens.count() >= MOST_TOKENS:
        raise ValidationError(
            _("You have %(most)d tokens already. Revoke one first.") % {"most": MOST_TOKENS}
        )
    secret = secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def revoke_token(*, token: Token) -> None:
    token.delete()


def user_with_token(secret: str) -> User | None:
    return members().filter(is_active=True, tokens__digest=_digest(secret)).first()


def bearer_secret(request: HttpRequest) -> str | None:
    scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


def token_holder(request: HttpRequest) -> User | None:
    """The member whose token came with the request, looked up once however many ask."""
    known = vars(request)
    if "_token_holder" not in known and (secret := bearer_secret(request)):
        known["_token_holder"] = user_with_token(secret)
    return known.get("_token_holder")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
