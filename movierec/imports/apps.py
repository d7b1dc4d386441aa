from typing import Any

from django.apps import AppConfig

from movierec.users.signals import account_closing


def drop_films_on_closing(user: Any, **kwargs: object) -> None:
    from movierec.imports.unlisted import release_all

    release_all(user=user)


class ImportsConfig(AppConfig):
    name = "movierec.imports"

    def ready(self) -> None:
        account_closing.connect(drop_films_on_closing)
