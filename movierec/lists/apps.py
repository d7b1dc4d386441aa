from typing import Any

from django.apps import AppConfig

from movierec.movies.signals import movies_merging
from movierec.users.signals import account_closing


def on_account_closing(user: Any, **kwargs: object) -> None:
    user.lists.all().delete()


def on_movies_merging(duplicate: Any, into: Any, **kwargs: object) -> None:
    from movierec.lists.services import prepare_merge

    prepare_merge(duplicate=duplicate, into=into)


class ListsConfig(AppConfig):
    name = "movierec.lists"

    def ready(self) -> None:
        account_closing.connect(on_account_closing)
        movies_merging.connect(on_movies_merging)
