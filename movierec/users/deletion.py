"""Deleting an account. It is closed at once, and then a job erases its data."""

import secrets

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import ManyToOneRel

from movierec.core.jobs.models import JobState
from movierec.core.jobs.services import Progress, perform, retry, start
from movierec.users.models import AccountDeletion, User
from movierec.users.signals import account_closing, account_erasing

# An account with more rows than this in any table is left to a worker.
MOST_ROWS_AT_ONCE = 5000


def close_account(user: User) -> AccountDeletion:
    """Shut the member out and free their name. Needs a transaction that has locked their row."""
    account_closing.send(User, user=user)
    user.tokens.all().delete()
    EmailAddress.objects.filter(user=user).delete()
    SocialAccount.objects.filter(user=user).delete()
    User.objects.filter(pk=user.pk).update(
        username=f"closed:{secrets.token_hex(8)}",
        folded_username=None,
        email="",
        password=make_password(None),
        is_active=False,
        is_member=False,
        is_staff=False,
        is_superuser=False,
        ratings_public=False,
    )
    return AccountDeletion.objects.create(account_id=user.pk)


def erase_soon(job: AccountDeletion) -> None:
    """Erase an ordinary account before the request ends, and hand a large one to a worker."""
    if _is_large(job.account_id):
        start(job)
    else:
        perform(AccountDeletion, job.pk, erase)


def erase(job: AccountDeletion, progress: Progress) -> None:
    account = User.objects.filter(pk=job.account_id)
    if user := account.first():
        account_erasing.send(User, user=user)
    with transaction.atomic():
        if user := account.select_for_update().first():
            # A request that began before the account closed may have written since.
            account_erasing.send(User, user=user)
            user.delete()


def retry_failed_deletions() -> None:
    """The member can no longer sign in to try again, so a deletion is retried until it works."""
    retry(AccountDeletion.objects.exclude(state=JobState.DONE))


def _is_large(user_id: int) -> bool:
    return any(
        relation.related_model._base_manager.filter(**{relation.field.name: user_id})
        .order_by()[MOST_ROWS_AT_ONCE:]
        .exists()
        for relation in User._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel)
    )
