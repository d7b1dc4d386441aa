from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from movierec.experiments.models import Experiment
from movierec.experiments.offline import report_of
from movierec.experiments.tables import write_csv


def csv_download(experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=experiment_id)
    if not (report := report_of(experiment)):
        raise Http404
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="experiment-{experiment.pk}.csv"'
    write_csv(report, response)
    return response
