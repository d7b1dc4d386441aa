from __future__ import annotations

import secrets
from datetime import datetime, timedelta
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxLengthValidator, RegexValidator
from django.db import models
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

LINK_DAYS = 7

USERNAME_VALIDATORS = [
    RegexValidator(
        r"^\w[\w.@+-]*\Z",
        _("Start with a letter or digit, and use only letters, digits and @ . + - _"),
    ),
    # Exports name a data set's raters by number, and members by username.
    RegexValidator(r"\D", _("A username can’t be only digits.")),
    MaxLengthValidator(40),
]


class User(AbstractUser):
    """A member, or one of a data set's raters, who is only training data."""

    is_member = models.BooleanField(default=True)
    # Grows with every change to what this person's list depends on.
    taste_version = models.PositiveIntegerField(default=0)
    ratings_public = models.BooleanField(default=False)
    language = models.CharField(max_length=10, blank=True, default="", db_default="")

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [
            models.UniqueConstraint(
                Upper("username"),
                name="one_username_in_any_case",
                violation_error_message=_("That username is taken."),
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(is_member=True), name="members"),
            models.Index(fields=["id"], condition=models.Q(is_staff=True), name="admins"),
        ]


class Token(models.Model):
    """An API token. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


def new_key() -> str:
    return secrets.token_urlsafe(24)


def link_expiry() -> datetime:
    return timezone.now() + timedelta(days=LINK_DAYS)


class LinkQuerySet(models.QuerySet[Any]):
    def unexpired(self) -> Self:
        return self.filter(expires_at__gt=timezone.now()).order_by("pk")


class SecretLink(models.Model):
    """A link that lets its holder in until it expires. Deleting it revokes it."""

    key = models.CharField(max_length=32, unique=True, default=new_key)
    expires_at = models.DateTimeField(default=link_expiry)

    objects = LinkQuerySet.as_manager()

    class Meta:
        abstract = True


class Invitation(SecretLink):
    """Lets one person sign up."""

    note = models.CharField(max_length=100, blank=True)
    for_first_admin = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.note

    def get_absolute_url(self) -> str:
        return reverse("account_invitation", args=[self.key])
