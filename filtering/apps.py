from django.apps import AppConfig

from movierec.core.jobs.broker import enqueue
from movierec.datasets.signals import dataset_changed
from movierec.ratings.signals import taste_changed


def queue_refresh(user_id: int, **kwargs: object) -> None:
    enqueue("filtering.tasks.refresh_member", user_id)


def queue_training(**kwargs: object) -> None:
    from filtering.models import Trigger
    from filtering.training.runs import request_training

    request_training(trigger=Trigger.ADMIN)


class FilteringConfig(AppConfig):
    name = "filtering"

    def ready(self) -> None:
        taste_changed.connect(queue_refresh)
        dataset_changed.connect(queue_training)
