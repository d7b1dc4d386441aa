from typing import Any

from django.apps import AppConfig

from movierec.movies.signals import movies_merging
from movierec.users.signals import account_erasing


def on_account_erasing(user: Any, **kwargs: object) -> None:
    from movierec.imports.services import erase_imports

    erase_imports(user=user)


def on_movies_merging(duplicate: Any, into: Any, **kwargs: object) -> None:
    from movierec.imports.merges import prepare_merge

    prepare_merge(duplicate=duplicate, into=into)


class ImportsConfig(AppConfig):
    name = "movierec.imports"

    def ready(self) -> None:
        account_erasing.connect(on_account_erasing)
        movies_merging.connect(on_movies_merging)
