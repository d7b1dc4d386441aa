from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from movierec.operations.tasks import sweep


def test_only_expired_sessions_are_removed(db):
    for key, days in [("expired", -1), ("current", 1)]:
        Session.objects.create(pk=key, expire_date=timezone.now() + timedelta(days=days))
    sweep()
    assert Session.objects.get().pk == "current"
