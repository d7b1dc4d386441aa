from __future__ import annotations

import secrets
import unicodedata
from datetime import datetime, timedelta
from typing import Any, ClassVar, Self

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import Job

LINK_DAYS = 7
# Django's own check refuses a bare host name, which is usual on a home network.
WEB_ADDRESS = r"(?i)^https?://[^\s/?#@\x00]+(/[^\s?#\x00]*)?\Z"
WEB_ADDRESS_WANTED = _("Give an address that starts with http:// or https://.")

USERNAME_VALIDATORS: list[Any] = [
    RegexValidator(
        r"^\w[\w.@+-]*\Z",
        _("Start with a letter or digit, and use only letters, digits and @ . + - _"),
    ),
    # Exports name a data set's raters by number, and members by username.
    RegexValidator(r"\D", _("A username can’t be only digits.")),
    MaxLengthValidator(40),
]


USERNAME_TAKEN = _("That username is taken.")


def fold_username(username: str) -> str:
    """The form in which two names count as the same. SQLite itself knows only ASCII's cases."""
    return unicodedata.normalize("NFKC", username).casefold()


class MemberManager(UserManager["User"]):
    def named(self, username: str) -> models.QuerySet[User]:
        """The member with this name in any letter case. An exact match comes first."""
        exact = models.Q(username=username)
        return self.filter(
            exact | models.Q(folded_username=fold_username(username)), is_member=True
        ).order_by(models.Case(models.When(exact, 0), default=1))

    def get_by_natural_key(self, username: str | None) -> User:
        return self.named(username or "")[:1].get()


class User(AbstractUser):
    """A member, or one of a data set's raters, who is only training data."""

    username = models.CharField(
        _("username"),
        max_length=150,
        unique=True,
        validators=USERNAME_VALIDATORS,
        error_messages={"unique": USERNAME_TAKEN},
    )
    # Empty for raters, and for the later of two members whose names an older version let clash.
    folded_username = models.TextField(null=True, editable=False)  # noqa: DJ001
    is_member = models.BooleanField(default=True)
    # Grows with every change to what this person's list depends on.
    taste_version = models.PositiveIntegerField(default=0)
    ratings_public = models.BooleanField(default=False)
    age_limit = models.PositiveSmallIntegerField(null=True, blank=True)
    language = models.CharField(max_length=10, blank=True, default="", db_default="")

    objects: ClassVar[MemberManager] = MemberManager()

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        constraints = [
            models.UniqueConstraint(fields=["folded_username"], name="one_folded_username")
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(is_member=True), name="members"),
            models.Index(fields=["id"], condition=models.Q(is_staff=True), name="admins"),
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.is_member and kwargs.get("update_fields") is None and self._has_new_name():
            self.folded_username = fold_username(self.username)
        super().save(*args, **kwargs)

    def clean(self) -> None:
        super().clean()
        if not self.username:  # A form has refused the name already.
            return
        if self._has_new_name() and User.objects.named(self.username).exclude(pk=self.pk).exists():
            raise ValidationError({"username": USERNAME_TAKEN})

    def _has_new_name(self) -> bool:
        return not (self.pk and User.objects.filter(pk=self.pk, username=self.username).exists())


class AccountDeletion(Job):
    """Erases an account that has been closed."""

    task = "movierec.users.tasks.erase_account"

    account_id = models.IntegerField()

    def __str__(self) -> str:
        return f"Deletion of account {self.account_id}"


class SiteSettings(models.Model):
    """What admins set for the whole site. The table has one row at most."""

    private = models.BooleanField(default=False)
    seerr_url = models.CharField(
        max_length=300, blank=True, validators=[RegexValidator(WEB_ADDRESS, WEB_ADDRESS_WANTED)]
    )
    country = models.CharField(  # as in ISO 3166
        max_length=2, blank=True, validators=[RegexValidator(r"^[A-Z]{2}\Z")]
    )
    letterboxd_feeds = models.BooleanField(default=True)
    checklist_hidden = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "Site settings"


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
