from typing import Any

from django.apps import AppConfig

from movierec.comments.signals import text_changing, text_written
from movierec.core.jobs.broker import enqueue


def forget_opinions(comments: Any, **kwargs: Any) -> None:
    from movierec.opinions import services

    services.forget_opinions(comments)


def queue_reading(**kwargs: Any) -> None:
    enqueue("movierec.opinions.tasks.sweep")


class OpinionsConfig(AppConfig):
    name = "movierec.opinions"

    def ready(self) -> None:
        text_changing.connect(forget_opinions)
        text_written.connect(queue_reading)
