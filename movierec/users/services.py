"""Changes to an account, by its member or by an admin."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from movierec.users import deletion
from movierec.users.models import SiteSettings, User
from movierec.users.queries import admins
from movierec.users.signals import (
    age_limit_changed,
    member_restored,
    member_suspended,
    ratings_publicity_changed,
    site_opening,
)


@transaction.atomic
def change_preferences(
    *, user: User, ratings_public: bool | None = None, language: str | None = None
) -> None:
    _update(user, ratings_public=ratings_public, language=language)
    if ratings_public is not None:
        ratings_publicity_changed.send(User, user=user)


@transaction.atomic
def change_access(
    *, user: User, is_staff: bool | None = None, is_active: bool | None = None
) -> None:
    """Make or unmake an admin; suspend a member or let them back in."""
    if is_staff is False or is_active is False:
        _keep_an_admin(without=user)
    _update(user, is_staff=is_staff, is_superuser=is_staff, is_active=is_active)
    if is_active is not None:
        (member_restored if is_active else member_suspended).send(User, user=user)


@transaction.atomic
def set_age_limit(*, user: User, age_limit: int | None) -> None:
    """Keep the member to films that are rated for this age or younger. None lifts the limit.

    A limit makes the site private, since signing out would otherwise get round it.
    """
    if age_limit is not None:
        set_site_private(private=True)
    User.objects.filter(pk=user.pk).update(age_limit=age_limit)
    age_limit_changed.send(User, user=user)
    user.refresh_from_db(fields=["age_limit", "taste_version"])


def password_reset_path(*, user: User) -> str:
    """A link that sets a new password. It works once, and only until they next sign in."""
    return reverse(
        "account_reset_password_from_key",
        args=[user_pk_to_url_str(user), default_token_generator.make_token(user)],
    )


def change_password(*, user: User, password: str) -> None:
    validate_password(password, user)
    get_adapter().set_password(user, password)


def confirm_identity(*, request: HttpRequest, user: User, proof: str) -> None:
    """Check the password, under the sign-in rate limit; or the username, if there is none."""
    if not user.has_usable_password():
        if proof != user.username:
            raise ValidationError(_("That is not your username."))
    elif get_adapter().authenticate(request, username=user.username, password=proof) != user:
        raise ValidationError(_("That is not your password."))


def delete_account(*, user: User) -> None:
    with transaction.atomic():
        _keep_an_admin(without=user)
        locked = User.objects.select_for_update().filter(pk=user.pk, is_member=True).first()
        if not locked:
            return
        job = deletion.close_account(locked)
    deletion.erase_soon(job)


@transaction.atomic
def set_site_private(*, private: bool) -> None:
    """On a private site, nothing shows without signing in."""
    if not private:
        if settings.PRIVATE:
            raise ValidationError(_("The setting MOVIEREC_PRIVATE keeps this site private."))
        if User.objects.filter(is_member=True, age_limit__isnull=False).exists():
            raise ValidationError(_("The site stays private while any member has an age limit."))
        site_opening.send(SiteSettings)
    SiteSettings.objects.update_or_create(pk=1, defaults={"private": private})


def change_site_settings(**fields: Any) -> None:
    """Any but `private`, which has rules of its own."""
    for name, value in fields.items():
        SiteSettings._meta.get_field(name).run_validators(value)  # type: ignore[union-attr]
    SiteSettings.objects.update_or_create(pk=1, defaults=fields)


def _keep_an_admin(*, without: User) -> None:
    # Locking them all stops the last two from leaving at the same moment.
    ids = admins().order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True)
    if list(ids) == [without.pk]:
        raise ValidationError(_("The site needs an admin. Make someone else an admin first."))


def _update(user: User, **values: object) -> None:
    given = {name: value for name, value in values.items() if value is not None}
    User.objects.filter(pk=user.pk).update(**given)
    vars(user).update(given)
