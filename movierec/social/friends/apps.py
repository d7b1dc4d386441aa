from typing import Any

from django.apps import AppConfig

from movierec.comments.signals import replying
from movierec.core.jobs.broker import enqueue
from movierec.movies.signals import movies_merging
from movierec.ratings.signals import taste_changed
from movierec.users.signals import (
    account_closing,
    member_restored,
    member_suspended,
    ratings_publicity_changed,
)


def queue_taste_change(user_id: int, **kwargs: object) -> None:
    from movierec.social.friends.queries import has_follows

    if has_follows(user_id):
        enqueue("movierec.social.friends.tasks.spread_taste_change", user_id)


def expire_lists(user: Any, **kwargs: object) -> None:
    from movierec.social.friends.services import expire_followers_lists

    expire_followers_lists(user_id=user.pk)


def forget_on_closing(user: Any, **kwargs: object) -> None:
    from movierec.social.friends.services import forget_member

    forget_member(user=user)


def refuse_blocked_reply(user: Any, author_ids: set[int], **kwargs: object) -> None:
    from movierec.social.friends.services import check_reply

    check_reply(user=user, author_ids=author_ids)


def keep_live_messages(duplicate: Any, into: Any, **kwargs: Any) -> None:
    from movierec.social.friends.sending import prepare_merge

    prepare_merge(duplicate=duplicate, into=into)


class FriendsConfig(AppConfig):
    name = "movierec.social.friends"

    def ready(self) -> None:
        taste_changed.connect(queue_taste_change)
        member_suspended.connect(expire_lists)
        member_restored.connect(expire_lists)
        ratings_publicity_changed.connect(expire_lists)
        replying.connect(refuse_blocked_reply)
        movies_merging.connect(keep_live_messages)
        account_closing.connect(forget_on_closing)
