from typing import Any

from django.apps import AppConfig

from movierec.users.signals import account_closing


def leave_clubs(user: Any, **kwargs: Any) -> None:
    from movierec.clubs.services import leave

    for membership in user.memberships.order_by("club_id"):
        leave(by=membership)


class ClubsConfig(AppConfig):
    name = "movierec.clubs"

    def ready(self) -> None:
        account_closing.connect(leave_clubs)
