"""The admin's page of data sets."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from movierec.catalogue.datasets import queries, services
from movierec.catalogue.datasets.models import SAMPLE, Dataset, DatasetJob
from movierec.catalogue.datasets.releases import RELEASES, TERMS
from movierec.catalogue.datasets.sample import sample_available
from movierec.core.jobs import services as jobs
from movierec.core.submissions.once import once
from movierec.pages.access import MemberRequest, admin_required
from movierec.pages.refusals import refusal_as_message


@admin_required
@require_safe
def manage_datasets(request: MemberRequest) -> HttpResponse:
    datasets = list(queries.datasets())
    context = {
        "datasets": datasets,
        "loaded": {dataset.name for dataset in datasets if dataset.imported_at},
        "job": queries.dataset_jobs().first(),
        "releases": RELEASES.values(),
        "sample": SAMPLE,
        "sample_available": sample_available(),
        "terms": TERMS,
    }
    return render(request, "datasets/manage.html", context)


@admin_required
@require_POST
@once
def load(request: MemberRequest) -> HttpResponse:
    with refusal_as_message(request):
        services.request_load(name=request.POST.get("name", ""))
    return redirect("manage_datasets")


@admin_required
@require_POST
@once
def remove(request: MemberRequest, pk: int) -> HttpResponse:
    with refusal_as_message(request):
        if dataset := Dataset.objects.filter(pk=pk).first():  # Another tab may have removed it.
            services.request_removal(dataset=dataset, keep_films="keep_films" in request.POST)
    return redirect("manage_datasets")


@admin_required
@require_POST
def cancel(request: MemberRequest, pk: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(DatasetJob, pk=pk))
    return redirect("manage_datasets")


urlpatterns = [
    path("manage/datasets/", manage_datasets, name="manage_datasets"),
    path("manage/datasets/load/", load, name="dataset_load"),
    path("manage/datasets/<int:pk>/remove/", remove, name="dataset_remove"),
    path("manage/datasets/jobs/<int:pk>/cancel/", cancel, name="dataset_job_cancel"),
]
