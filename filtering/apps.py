from datetime import datetime

from django.apps import AppConfig

from movierec.catalogue.datasets.signals import dataset_changed, dataset_removed
from movierec.core.jobs.broker import enqueue
from movierec.ratings.signals import taste_changed


def queue_refresh(user_id: int, **kwargs: object) -> None:
    enqueue("filtering.tasks.refresh_member", user_id)


def queue_training(**kwargs: object) -> None:
    from filtering.training.runs import retrain_on_new_data

    retrain_on_new_data()


def replace_models(loaded_at: datetime, **kwargs: object) -> None:
    from filtering.training.runs import retire_models

    retire_models(trained_since=loaded_at)


class FilteringConfig(AppConfig):
    name = "filtering"

    def ready(self) -> None:
        taste_changed.connect(queue_refresh)
        dataset_changed.connect(queue_training)
        dataset_removed.connect(replace_models)
