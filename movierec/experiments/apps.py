from typing import Any

from django.apps import AppConfig

from filtering.signals import recommendations_shown


def count_impressions(**shown: Any) -> None:
    # It is imported on first use, which keeps the recommender out of every command's start-up.
    from movierec.experiments.impressions import record_impressions

    record_impressions(**shown)


class ExperimentsConfig(AppConfig):
    name = "movierec.experiments"

    def ready(self) -> None:
        recommendations_shown.connect(count_impressions)
