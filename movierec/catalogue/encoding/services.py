"""Starting the job that encodes plots. Importing this loads no model."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from movierec.catalogue.encoding.models import Encoding
from movierec.core.jobs import services as jobs
from movierec.movies.queries import catalogue_version

PAUSE = timedelta(minutes=1)  # between two passes, while a load keeps adding films


def is_on() -> bool:
    return settings.TEXT_ENCODER.lower() != "off"


def needs_download() -> bool:
    return settings.TEXT_ENCODER.lower() in ("", "hub")


def request_encoding() -> None:
    """An admin is filling the catalogue, and has been told that this downloads the encoder."""
    if is_on():
        job, created = Encoding.objects.get_or_create(slot=True)
        if created:
            jobs.start(job)
        else:
            jobs.restart([job])


def is_due() -> bool:
    """Whether the catalogue has changed since it was last encoded."""
    return is_on() and not Encoding.objects.filter(catalogue_version=catalogue_version()).exists()


def keep_up() -> None:
    job = Encoding.objects.first()
    if not job and settings.TEXT_ENCODER:
        request_encoding()
    elif job and job.finished_at and timezone.now() > job.finished_at + PAUSE and is_due():
        jobs.retry([job])
