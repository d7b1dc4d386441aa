"""The Celery app. Each Django app's `tasks.py` registers its tasks here."""

import os

from celery import Celery, signals
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")

TRANSPORT_ALIASES["embedded"] = "movierec.core.jobs.embedded:Transport"

app = Celery("movierec")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@signals.setup_logging.connect
def keep_djangos_logging(**_: object) -> None:
    """Celery replaces the logging settings unless this signal has a receiver."""
