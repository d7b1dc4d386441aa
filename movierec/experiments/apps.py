from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "movierec.experiments"

    def ready(self) -> None:
        from filtering.signals import recommendations_shown
        from movierec.experiments.impressions import record_impressions

        recommendations_shown.connect(record_impressions)
