from typing import Any

from django.apps import AppConfig

from movierec.users.signals import account_closing


def erase_comments(user: Any, **kwargs: Any) -> None:
    from movierec.comments.services import erase

    erase(user.comments.all())


class CommentsConfig(AppConfig):
    name = "movierec.comments"

    def ready(self) -> None:
        account_closing.connect(erase_comments)
