from django.apps import AppConfig

from movierec.jobs.broker import enqueue
from movierec.ratings.signals import taste_changed


def queue_refresh(user_id: int, **kwargs: object) -> None:
    enqueue("filtering.tasks.refresh_member", user_id)


class FilteringConfig(AppConfig):
    name = "filtering"

    def ready(self) -> None:
        taste_changed.connect(queue_refresh)
