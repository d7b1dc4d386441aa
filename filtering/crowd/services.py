"""Asking for a crowd, and removing it. Importing this doesn't import NumPy."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from filtering.models import Crowd, CrowdJob
from filtering.training.runs import retire_models
from movierec.catalogue.datasets.releases import RELEASES
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED

DEFAULT_CROWD = "ml-32m"


def current_crowd() -> Crowd | None:
    return Crowd.objects.defer("file").first()


def crowd_job() -> CrowdJob | None:
    return CrowdJob.objects.first()


@transaction.atomic
def request_crowd(*, name: str = DEFAULT_CROWD) -> CrowdJob:
    """Asking again while it is under way gives the same job."""
    if name not in RELEASES:
        raise ValidationError({"name": _("There is no such release.")})
    CrowdJob.objects.exclude(state__in=UNFINISHED).delete()
    job, created = CrowdJob.objects.get_or_create(slot=True, defaults={"name": name})
    if created:
        jobs.start(job)
    return job


@transaction.atomic
def remove_crowd() -> None:
    """This also stops a download, and replaces the models that learned from the crowd."""
    if (job := crowd_job()) and job.unfinished:
        jobs.cancel(job)
    elif crowd := current_crowd():
        crowd.delete()
        retire_models(trained_since=crowd.created_at)
