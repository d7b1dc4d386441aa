from typing import Any

from django.apps import AppConfig

from movierec.users.signals import tokens_revoked


def on_tokens_revoked(user: Any, **kwargs: object) -> None:
    from movierec.notes.services import renew_feed_key

    renew_feed_key(user=user)


class NotesConfig(AppConfig):
    name = "movierec.notes"

    def ready(self) -> None:
        tokens_revoked.connect(on_tokens_revoked)
