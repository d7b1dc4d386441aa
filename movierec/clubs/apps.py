from typing import Any

from django.apps import AppConfig

from movierec.movies.signals import movies_merging
from movierec.users.signals import account_closing, member_restored, member_suspended


def leave_clubs(user: Any, **kwargs: Any) -> None:
    from movierec.clubs.services import leave

    for membership in user.memberships.order_by("club_id"):
        leave(by=membership)


def ensure_hosts(user: Any, **kwargs: Any) -> None:
    from movierec.clubs.services import ensure_host

    for membership in user.memberships.order_by("club_id"):
        ensure_host(club_id=membership.club_id)


def keep_live_candidates(duplicate: Any, into: Any, **kwargs: Any) -> None:
    from movierec.clubs.services import prepare_merge

    prepare_merge(duplicate=duplicate, into=into)


class ClubsConfig(AppConfig):
    name = "movierec.clubs"

    def ready(self) -> None:
        movies_merging.connect(keep_live_candidates)
        account_closing.connect(leave_clubs)
        member_suspended.connect(ensure_hosts)
        member_restored.connect(ensure_hosts)
