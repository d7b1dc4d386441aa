from django.contrib.sessions.models import Session
from django.utils import timezone

from movierec.celery import app
from movierec.core.jobs.services import perform
from movierec.users import deletion
from movierec.users.models import AccountDeletion, SecretLink


@app.task
def erase_account(job_id: int) -> None:
    perform(AccountDeletion, job_id, deletion.erase)


@app.task
def sweep() -> None:
    """Delete expired sessions and invitations, and try failed account deletions again."""
    now = timezone.now()
    links = [kind.objects.filter(expires_at__lte=now) for kind in SecretLink.__subclasses__()]
    for expired in [Session.objects.filter(expire_date__lt=now), *links]:
        if expired.exists():  # On SQLite, even a DELETE of nothing waits for the write lock.
            expired.delete()
    deletion.retry_failed_deletions()
