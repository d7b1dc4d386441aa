"""The Celery app. Each Django app's `tasks.py` registers its tasks here."""

import os

from celery import Celery
from kombu.transport import TRANSPORT_ALIASES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")

TRANSPORT_ALIASES["embedded"] = "movierec.core.jobs.embedded:Transport"

app = Celery("movierec")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
