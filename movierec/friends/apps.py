from typing import Any

from django.apps import AppConfig
from django.db.models import Q

from movierec.core.jobs.broker import enqueue
from movierec.ratings.signals import taste_changed
from movierec.users.signals import account_closing, member_restored, member_suspended


def queue_taste_change(user_id: int, **kwargs: object) -> None:
    from movierec.friends.models import Follow

    if Follow.objects.filter(Q(follower_id=user_id) | Q(followed_id=user_id)).exists():
        enqueue("movierec.friends.tasks.spread_taste_change", user_id)


def expire_lists(user: Any, **kwargs: object) -> None:
    from movierec.friends.services import expire_followers_lists

    expire_followers_lists(user_id=user.pk)


def forget_on_closing(user: Any, **kwargs: object) -> None:
    from movierec.friends.services import forget_member

    forget_member(user=user)


class FriendsConfig(AppConfig):
    name = "movierec.friends"

    def ready(self) -> None:
        taste_changed.connect(queue_taste_change)
        member_suspended.connect(expire_lists)
        member_restored.connect(expire_lists)
        account_closing.connect(forget_on_closing)
