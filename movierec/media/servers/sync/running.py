"""A server's job: its libraries if they are due, then the accounts that are due, then posters."""

from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from movierec.core.bulk import batches
from movierec.core.http import ServiceError
from movierec.core.jobs import services as jobs
from movierec.core.jobs.services import JobFailed, Progress
from movierec.media.servers.clients import server_client
from movierec.media.servers.clients.base import TokenRefused
from movierec.media.servers.models import Account, Sync
from movierec.media.servers.sync import posters, schedule
from movierec.media.servers.sync.accounts import sync_account
from movierec.media.servers.sync.libraries import sync_libraries

LIBRARIES = gettext_noop("Reading the libraries")
ACCOUNTS = gettext_noop("Reading members’ histories")
POSTERS = gettext_noop("Fetching posters")
POSTERS_AT_ONCE = 200


def perform_sync(*, pk: int) -> None:
    jobs.perform(Sync, pk, _work)


def _work(sync: Sync, report: Progress) -> None:
    with translation.override(sync.language):
        read_libraries = sync.due_at <= timezone.now()
        error = None
        if read_libraries:
            report(LIBRARIES, 0)
            error = _attempt(sync, partial(sync_libraries, sync.server, partial(report, LIBRARIES)))
        _sync_accounts(sync, report, error)
        if read_libraries and not isinstance(error, ServiceError):
            _fetch_posters(sync, report)


def _sync_accounts(sync: Sync, report: Progress, error: JobFailed | None = None) -> None:
    accounts = list(schedule.due_accounts().filter(server=sync.server))
    for done, account in enumerate(accounts):
        report(ACCOUNTS, done / len(accounts))
        with translation.override(account.user.language or settings.LANGUAGE_CODE):
            if isinstance(error, ServiceError) and error.status is None:
                _record(account, error)  # The server is down, so don't wait for it once a member.
            else:
                error = _attempt(account, partial(sync_account, account))


def _fetch_posters(sync: Sync, report: Progress) -> None:
    missing = posters.missing_posters(sync.server)
    try:
        with server_client(sync.server) as client:
            for done, copies in enumerate(batches(missing, POSTERS_AT_ONCE)):
                report(POSTERS, done * POSTERS_AT_ONCE / len(missing))
                posters.fetch_posters(client, copies)
                _sync_accounts(sync, report)  # Someone who links meanwhile needn't wait for all.
    finally:
        posters.assign_posters()
        posters.delete_unused()


def _attempt(subject: Sync | Account, work: Callable[[], None]) -> JobFailed | None:
    try:
        work()
    except JobFailed as error:
        _record(subject, error)
        return error
    _record(subject, None)
    return None


def _record(subject: Sync | Account, error: JobFailed | None) -> None:
    now = timezone.now()
    fields: dict[str, object] = (
        {"problem": str(error)} if error else {"problem": "", "synced_at": now}
    )
    refused = isinstance(error, TokenRefused)
    if isinstance(subject, Account):
        fields["expired"] = refused
        if refused:
            fields["problem"] = _(
                "The server no longer accepts this link. Link your account again."
            )
    elif refused:
        fields["problem"] = _("The server no longer accepts the key or token. Enter a new one.")
    # If it was asked for again meanwhile, perhaps with a new token, it stays due.
    row = type(subject).objects.filter(pk=subject.pk, due_at=subject.due_at)
    row.update(due_at=now + schedule.INTERVAL, **fields)
