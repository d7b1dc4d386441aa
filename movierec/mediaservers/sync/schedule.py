"""When a server's libraries and accounts are read."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.libraries.models import Server
from movierec.mediaservers.models import Account, Sync

INTERVAL = timedelta(hours=1)
AFTER_A_CRASH = timedelta(minutes=10)


def sync_server_soon(server: Server) -> None:
    syncs = Sync.objects.filter(server=server)
    syncs.update(due_at=timezone.now())
    server.accounts.update(due_at=timezone.now())
    _start(syncs)


def sync_account_soon(account: Account) -> None:
    account.due_at = timezone.now()
    Account.objects.filter(pk=account.pk).update(due_at=account.due_at)
    _start(Sync.objects.filter(server=account.server_id))


def due_accounts() -> QuerySet[Account]:
    return Account.objects.filter(due_at__lte=timezone.now(), user__is_active=True)


def start_due_syncs() -> None:
    now = timezone.now()
    due = Sync.objects.filter(Q(due_at__lte=now) | Q(server__in=due_accounts().values("server")))
    _start(due.exclude(state=JobState.FAILED, finished_at__gt=now - AFTER_A_CRASH))


def _start(syncs: QuerySet[Sync]) -> None:
    """A job that is under way is left alone. What it misses stays due for the next sweep."""
    idle = Sync.objects.exclude(state__in=UNFINISHED)
    for sync in syncs.exclude(state__in=UNFINISHED):
        fresh = {"attempts": 0, "stage": "", "progress": 0, "error": "", "finished_at": None}
        if idle.filter(pk=sync.pk).update(
            state=JobState.QUEUED, heartbeat_at=timezone.now(), **fresh
        ):
            jobs.start(sync)
