"""Loading and removing data sets as background jobs."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from movierec.catalogue.datasets.models import SAMPLE, Dataset, DatasetJob
from movierec.catalogue.datasets.releases import RELEASES
from movierec.catalogue.datasets.removing import remove_dataset
from movierec.catalogue.datasets.sample import import_sample
from movierec.catalogue.datasets.signals import dataset_changed
from movierec.catalogue.readers.rows import Problems
from movierec.core.files.errors import FileError
from movierec.core.jobs import services as jobs
from movierec.core.jobs.services import JobFailed, Progress


def request_load(*, name: str) -> DatasetJob:
    """Load the sample, or download a release."""
    if name != SAMPLE and name not in RELEASES:
        raise ValidationError({"name": _("There is no such release.")})
    return _request(DatasetJob(action=DatasetJob.Action.LOAD, name=name))


def request_removal(*, dataset: Dataset, keep_films: bool = False) -> DatasetJob:
    job = DatasetJob(action=DatasetJob.Action.REMOVE, name=dataset.name, keep_films=keep_films)
    return _request(job)


def run(job: DatasetJob, progress: Progress) -> None:
    try:
        if job.action == DatasetJob.Action.REMOVE:
            for dataset in Dataset.objects.filter(name=job.name):
                remove_dataset(dataset=dataset, progress=progress, keep_films=job.keep_films)
        elif job.name == SAMPLE:
            import_sample(progress)
        else:
            _load_release(job.name, progress)
    except FileError as error:
        raise JobFailed(str(error)) from None
    except ValidationError as error:
        raise JobFailed(error.messages[0]) from None
    dataset_changed.send(Dataset)


def _load_release(name: str, progress: Progress) -> None:
    from movierec.catalogue.datasets.download import downloaded
    from movierec.catalogue.datasets.importing import import_release

    with downloaded(name, progress) as path:
        import_release(path=path, problems=Problems(), progress=progress)


def _request(job: DatasetJob) -> DatasetJob:
    try:
        with transaction.atomic():
            job.save()
    except IntegrityError:
        raise ValidationError(_("Wait until the data set in hand is done, or cancel it.")) from None
    jobs.start(job)
    return job
