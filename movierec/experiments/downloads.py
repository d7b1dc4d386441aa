from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404

from filtering.evaluation.figures import Report
from movierec.experiments.models import Experiment
from movierec.experiments.tables import write_csv


def csv_download(experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=experiment_id)
    if experiment.report is None:
        raise Http404
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="experiment-{experiment.pk}.csv"'
    write_csv(Report.from_json(experiment.report), response)
    return response
