from django.contrib.sessions.models import Session
from django.utils import timezone

from movierec.celery import app


@app.task
def sweep() -> None:
    """Django keeps expired sessions for ever."""
    expired = Session.objects.filter(expire_date__lt=timezone.now())
    if expired.exists():  # On SQLite, even a DELETE of nothing waits for the write lock.
        expired.delete()
