from typing import Any

from django.apps import AppConfig

from movierec.users.signals import account_erasing


def forget_on_erasing(user: Any, **kwargs: object) -> None:
    from movierec.ratings.services import forget_ratings

    forget_ratings(user=user)


class RatingsConfig(AppConfig):
    name = "movierec.ratings"

    def ready(self) -> None:
        account_erasing.connect(forget_on_erasing)
