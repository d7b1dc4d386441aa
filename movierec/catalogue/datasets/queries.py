"""Reading about data sets."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from movierec.catalogue.datasets.models import SAMPLE, Dataset, DatasetJob, RemovedDataset


def datasets() -> QuerySet[Dataset]:
    return Dataset.objects.order_by("pk")


def dataset_jobs() -> QuerySet[DatasetJob]:
    return DatasetJob.objects.order_by("-pk")


def sample_removed() -> bool:
    return RemovedDataset.objects.filter(name=SAMPLE).exists()


def dataset_named(name: str | None) -> Dataset:
    """For a command's --dataset, which may be left out while only one is loaded."""
    loaded = {dataset.name: dataset for dataset in datasets()}
    if not loaded:
        raise ValidationError("No data set is loaded. Load one with import_dataset.")
    names = ", ".join(loaded)
    if not name and len(loaded) > 1:
        raise ValidationError(f"Several data sets are loaded. Say which with --dataset: {names}.")
    if name and name not in loaded:
        raise ValidationError(f"No data set is named {name}. These are loaded: {names}.")
    return loaded[name or names]
