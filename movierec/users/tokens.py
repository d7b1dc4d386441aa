"""API tokens."""

import hashlib
import secrets

from movierec.users.models import Token, User


def create_token(*, user: User, name: str = "") -> str:
    """The token's text, which can't be read back later."""
    secret = secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def user_with_token(secret: str) -> User | None:
    return User.objects.filter(
        tokens__digest=_digest(secret), is_active=True, is_member=True
    ).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
