"""When a server's libraries and accounts are read."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from movierec.core.jobs import services as jobs
from movierec.media.libraries.models import Server
from movierec.media.servers.models import Account, Sync

INTERVAL = timedelta(hours=1)


def sync_server_soon(server: Server) -> None:
    syncs = Sync.objects.filter(server=server)
    syncs.update(due_at=timezone.now())
    server.accounts.update(due_at=timezone.now())
    jobs.restart(syncs)


def sync_account_soon(account: Account) -> None:
    account.due_at = timezone.now()
    Account.objects.filter(pk=account.pk).update(due_at=account.due_at)
    jobs.restart(Sync.objects.filter(server=account.server_id))


def due_accounts() -> QuerySet[Account]:
    return Account.objects.filter(due_at__lte=timezone.now(), user__is_active=True)


def start_due_syncs() -> None:
    """What a sync that is under way misses stays due for the next sweep."""
    due = Q(due_at__lte=timezone.now()) | Q(server__in=due_accounts().values("server"))
    jobs.retry(Sync.objects.filter(due))
