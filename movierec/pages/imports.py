"""Bringing a history in: the upload box, an import's progress and report, and corrections."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from movierec.core.submissions.once import once
from movierec.imports import corrections, queries, services
from movierec.imports.formats import limits
from movierec.imports.formats.columns import MEANINGS
from movierec.imports.formats.registry import SYNCED, UPLOADED
from movierec.imports.models import Import, ImportRow, Outcome
from movierec.movies.facts import IDS
from movierec.movies.search import search
from movierec.pages.access import MemberRequest, member_required
from movierec.pages.refusals import refusal_as_message, valid
from movierec.pages.toasts import confirm

IMPORTS_A_PAGE = 10
ROWS_A_PAGE = 25
# The report opens on the first of these that has rows.
TABS = [Outcome.AMBIGUOUS, Outcome.MATCHED, Outcome.ADDED, Outcome.SKIPPED]


class RowsForm(forms.Form):
    row = forms.IntegerField(required=False)
    loose = forms.BooleanField(required=False)


class SettlementForm(forms.Form):
    choice = forms.ChoiceField(choices=[(c, c) for c in corrections.CHOICES], required=False)
    movie = forms.IntegerField(min_value=IDS.start, max_value=IDS[-1], required=False)


@csrf_exempt  # Checking the token reads the whole body, so `_upload` does it after the size.
@member_required
def imports(request: MemberRequest) -> HttpResponseBase:
    if request.method != "POST":
        return _upload_page(request)
    try:
        services.check_length(request=request)
        return _upload(request)
    except ValidationError as error:
        return _upload_page(request, " ".join(error.messages))


@csrf_protect
@once
def _upload(request: MemberRequest) -> HttpResponse:
    if not (file := request.FILES.get("file")):
        return _upload_page(request, _("Choose a file first."))
    return redirect(services.start_import(user=request.user, file=file, name=file.name or ""))


def _upload_page(request: MemberRequest, error: str = "") -> HttpResponse:
    # Each play on a media server is an import of its own, and those would bury the uploads.
    jobs, from_servers = queries.imports_of(request.user), request.GET.get("from") == "servers"
    delivered = jobs.filter(source__in=SYNCED)
    shown = delivered if from_servers else jobs.exclude(source__in=SYNCED)
    past = Paginator(shown, IMPORTS_A_PAGE)
    context = {
        "from_servers": from_servers,
        "has_servers": delivered.exists(),
        "page": past.get_page(request.GET.get("page")),
        "error": error,
        "formats": UPLOADED,
        "largest": limits.LARGEST_FILE,
        "megabytes": limits.LARGEST_FILE // limits.MB,
    }
    return render(request, "imports/upload.html", context, status=422 if error else 200)


@member_required
@require_safe
def import_page(request: MemberRequest, pk: int) -> HttpResponse:
    job = _own_import(request, pk)
    if request.htmx.trigger == "progress" and not job.unfinished:
        return HttpResponseClientRefresh()
    context: dict[str, Any] = {"job": job, "meanings": MEANINGS.items()}
    if not job.unfinished and not job.undo:
        context |= _summary(job, request.GET.get("show"))
        context["accented"] = queries.accented_titles(job)
    if shown := context.get("shown"):
        # A settled row leaves its tab, so the next page is found by its first row, not by number.
        start = valid(RowsForm(request.GET))
        rows = queries.rows_of(job, shown)
        if start["row"]:
            loose = start["loose"]
            rows = rows.filter(Q(loose=loose, pk__gte=start["row"]) | Q(loose__lt=loose))
        found = list(rows[: ROWS_A_PAGE + 1])
        context["next"] = found.pop() if len(found) > ROWS_A_PAGE else None
        context["lines"] = queries.with_candidates(request.user, found)
    return render(request, "imports/import.html", context)


def _summary(job: Import, wanted: str | None) -> dict[str, Any]:
    counts = queries.outcome_counts([job])[job.pk]
    filled = [outcome for outcome in TABS if counts[outcome]]
    shown = wanted if wanted in filled else next(iter(filled), None)
    tabs = [(outcome, counts[outcome]) for outcome in filled]
    return {"tabs": tabs, "shown": shown, "kept": job.kept_rows().count()}


@member_required
@require_POST
@once
def answer(request: MemberRequest, pk: int) -> HttpResponse:
    job = _own_import(request, pk)
    with refusal_as_message(request):
        names = [column["name"] for column in job.preview.get("columns", [])]
        columns = dict(zip(names, request.POST.getlist("column"), strict=False))
        services.answer_import(job=job, answer=request.POST.get("answer", ""), columns=columns)
    return redirect(job)


@member_required
@require_POST
def cancel(request: MemberRequest, pk: int) -> HttpResponse:
    services.cancel_import(job=(job := _own_import(request, pk)))
    return redirect(job)


@member_required
@require_POST
def undo(request: MemberRequest, pk: int) -> HttpResponse:
    services.undo_import(job=(job := _own_import(request, pk)))
    return redirect(job)


@member_required
@require_POST
def overwrite(request: MemberRequest, pk: int) -> HttpResponse:
    job = _own_import(request, pk)
    with refusal_as_message(request):
        services.overwrite_ratings(job=job)
    return redirect(job)


@member_required
@once
def row_page(request: MemberRequest, pk: int, row_pk: int) -> HttpResponse:
    row = get_object_or_404(queries.member_rows(request.user), job__pk=pk, pk=row_pk)
    if request.method == "POST":
        return _settle(request, row)
    query = request.GET.get("q", row.title)
    found = queries.as_candidates(search(query, request.user, limit=8, people=0).movies)
    return render(request, "imports/row.html", {"row": row, "query": query, "found": found})


def _settle(request: MemberRequest, row: ImportRow) -> HttpResponse:
    form, was = SettlementForm(request.POST), row.outcome
    if not form.is_valid():
        return confirm(request, _("Choose a film from the catalogue."), error=True)
    choice, movie_id = form.cleaned_data["choice"] or "film", form.cleaned_data["movie"]
    try:
        corrections.settle_row(row=row, choice=choice, movie_id=movie_id)
    except ValidationError as error:
        return confirm(request, " ".join(error.messages), error=True)
    if request.htmx and choice == "add" and row.job.rows.filter(title=row.title, movie=None):
        return HttpResponseClientRefresh()  # Its namesakes now have one more film to choose from.
    if request.htmx:
        row.job.refresh_from_db()
        context = {"row": row, "job": row.job, "settled": True, **_summary(row.job, was)}
        return render(request, "imports/settled.html", context | {"shown": was})
    if row.movie:
        messages.success(request, _("“%(row)s” is now %(film)s.") % {"row": row, "film": row.movie})
    else:
        messages.success(request, _("“%(row)s” is left out.") % {"row": row})
    return redirect(f"{row.job.get_absolute_url()}?show={was}")


def _own_import(request: MemberRequest, pk: int) -> Import:
    return get_object_or_404(queries.imports_of(request.user), pk=pk)


urlpatterns = [
    path("import/", imports, name="imports"),
    path("import/<int:pk>/", import_page, name="import"),
    path("import/<int:pk>/answer/", answer, name="import_answer"),
    path("import/<int:pk>/cancel/", cancel, name="import_cancel"),
    path("import/<int:pk>/undo/", undo, name="import_undo"),
    path("import/<int:pk>/overwrite/", overwrite, name="import_overwrite"),
    path("import/<int:pk>/rows/<int:row_pk>/", row_page, name="import_row"),
]
