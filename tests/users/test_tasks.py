from datetime import timedelta

from django.contrib.sessions.models import Session
from django.utils import timezone

from movierec.users.models import Invitation
from movierec.users.tasks import sweep


def test_only_expired_sessions_and_invitations_are_removed(db):
    for key, days in [("expired", -1), ("current", 1)]:
        end = timezone.now() + timedelta(days=days)
        Session.objects.create(pk=key, expire_date=end)
        Invitation.objects.create(key=key, expires_at=end)
    sweep()
    assert Session.objects.get().pk == Invitation.objects.get().key == "current"
