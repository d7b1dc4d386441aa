from typing import Any

from django.apps import AppConfig

from movierec.users.signals import account_erasing, age_limit_changed, ratings_publicity_changed


def apply_publicity(user: Any, **kwargs: object) -> None:
    from movierec.ratings import services

    services.apply_publicity(user=user)


def forget_on_erasing(user: Any, **kwargs: object) -> None:
    from movierec.ratings.services import forget_ratings

    forget_ratings(user=user)


def expire_own_list(user: Any, **kwargs: object) -> None:
    from movierec.ratings.services import expire_lists

    expire_lists(type(user).objects.filter(pk=user.pk))


class RatingsConfig(AppConfig):
    name = "movierec.ratings"

    def ready(self) -> None:
        account_erasing.connect(forget_on_erasing)
        ratings_publicity_changed.connect(apply_publicity)
        age_limit_changed.connect(expire_own_list)
