"""An import's life: uploaded, perhaps asked about, run, and perhaps cancelled or undone."""

from collections.abc import Sequence
from datetime import timedelta
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from movierec.core.bulk import batch_transaction
from movierec.core.files.errors import FileError
from movierec.core.files.text import tidy
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.imports import pending, unlisted
from movierec.imports.formats import limits
from movierec.imports.formats.columns import IGNORED, MEANINGS, NAMING_A_FILM, meaning_of
from movierec.imports.formats.entries import ImportData, ImportEntry, QuestionKind
from movierec.imports.formats.registry import SYNCED
from movierec.imports.models import Import, ImportRow, ImportStatus, PendingBatch, Upload
from movierec.users.models import User

MOST_A_DAY = 50
DAYS_TO_ANSWER = 7
FORM_BYTES = 10_000  # what a form may add to its file


def check_length(*, request: HttpRequest) -> None:
    """Refuse an upload by the length that it announces, before any of it is read."""
    length = request.META.get("CONTENT_LENGTH") or ""
    _check_size(_("The file"), int(length) - FORM_BYTES if length.isdecimal() else 0)


def start_import(*, user: User, file: IO[bytes], name: str, **answers: Any) -> Import:
    """Keep an upload and hand it to a worker. `answers` are the fields of `Answers`."""
    today = user.imports.filter(created_at__gt=timezone.now() - timedelta(days=1))
    today = today.exclude(state=JobState.FAILED).exclude(source__in=SYNCED)
    if today.count() >= MOST_A_DAY:
        message = _("You can import %(count)d files a day. Try again tomorrow.")
        raise ValidationError(message % {"count": MOST_A_DAY})
    job = _create(user, file, name, answers)
    jobs.start(job)
    return job


def import_now(
    *, user: User, file: IO[bytes], name: str, echo: jobs.Progress | None = None, **answers: Any
) -> Import:
    """Like `start_import`, but does the work before it returns."""
    job = _create(user, file, name, answers)
    perform_import(pk=job.pk, echo=echo, take_turns=False)
    job.refresh_from_db()
    return job


@transaction.atomic
def import_entries(*, user: User, source: str, name: str, entries: Sequence[ImportEntry]) -> Import:
    """Have a worker import entries that come from no file, such as a media server's.

    The member gets a report, corrections and an undo, as for an upload.
    """
    job = Import.objects.create(
        user=user, name=name[:200], language=user.language or settings.LANGUAGE_CODE
    )
    data = ImportData(list(entries), source)
    pending.store_batches(job, data, pending.make_batches(job, data))
    jobs.start(job)
    return job


def perform_import(*, pk: int, echo: jobs.Progress | None = None, take_turns: bool = True) -> None:
    """Do one turn of a queued import and queue the rest, or else do all of it."""
    from movierec.imports.running import take_turn

    def work(job: Import, report: jobs.Progress) -> None:
        while take_turn(job, report):
            if take_turns:
                ours = Import.objects.filter(
                    pk=pk, state=JobState.RUNNING, started_at=job.started_at
                )
                _queue(job, ours)
                raise jobs.JobTakenAway

    jobs.perform(Import, pk, work, echo)
    for job in Import.objects.filter(pk=pk, state=JobState.FAILED):
        _drop_unsaved(job)


def answer_import(*, job: Import, answer: str = "", columns: dict[str, str] | None = None) -> None:
    """Answer the import's question with one of its choices, or with `columns`, and run it again."""
    if job.status != ImportStatus.ASKING:
        raise ValidationError(_("This import is not waiting for an answer."))
    choices = {str(value): value for value, _label in job.choices}
    answers = job.answers.copy()
    if job.asked == QuestionKind.COLUMNS:
        answers["columns"] = checked_columns(columns or {})
        if not NAMING_A_FILM.intersection(answers["columns"].values()):
            raise ValidationError({"columns": _("Say which column has the title or an id.")})
    elif answer not in choices:
        message = _("Answer with one of: %(choices)s.") % {"choices": ", ".join(choices)}
        raise ValidationError({"answer": message})
    elif job.asked == QuestionKind.SCALE and "scale" in answers:
        answers["more_scales"] = [*answers.get("more_scales", []), choices[answer]]
    else:
        answers[job.asked] = choices[answer]
    asking = Import.objects.filter(pk=job.pk, state=JobState.DONE, asked=job.asked, doubt=job.doubt)
    _restart(job, asking, answers=answers, asked="", doubt="", preview={})


def checked_columns(columns: dict[str, str]) -> dict[str, str]:
    """A meaning may be spelled as a heading would be, such as "Watched date"."""
    checked = {heading: meaning_of(text) for heading, text in columns.items()}
    used = [meaning for meaning in checked.values() if meaning != IGNORED]
    if "" in used or len(set(used)) < len(used):
        message = _("Give each column one of these, and each to one column at most: %(choices)s.")
        raise ValidationError({"columns": message % {"choices": ", ".join(MEANINGS)}})
    return checked


@transaction.atomic
def cancel_import(*, job: Import) -> None:
    """Stop it. What it has saved so far stays, until it is undone."""
    row = Import.objects.filter(pk=job.pk, undo=False)
    stoppable = row.filter(state__in=UNFINISHED) | row.exclude(asked="")
    unasked = {"asked": "", "doubt": "", "preview": {}}
    stoppable.update(state=JobState.CANCELLED, finished_at=timezone.now(), **unasked)
    _drop_unsaved(job)
    job.refresh_from_db()


def undo_import(*, job: Import) -> None:
    """Have a worker take back what it saved, except where the member has changed that since."""
    cancel_import(job=job)
    if job.status not in (ImportStatus.UNDOING, ImportStatus.UNDONE):
        stopped = Import.objects.filter(pk=job.pk).exclude(state__in=UNFINISHED)
        _restart(job, stopped, undo=True)


def overwrite_ratings(*, job: Import) -> None:
    """Have a worker save the file's ratings where the member's own were kept."""
    if job.undo or job.status in (ImportStatus.ASKING, ImportStatus.FAILED, ImportStatus.CANCELLED):
        raise ValidationError(_("Only a finished import can replace your ratings."))
    _restart(job, Import.objects.filter(pk=job.pk, state=JobState.DONE, undo=False), overwrite=True)


def drop_spent_uploads() -> None:
    """Delete what is left of imports whose worker died for good, or whose question is too old."""
    ids = [*Upload.objects.values_list("job"), *PendingBatch.objects.values_list("job").distinct()]
    stopped = Import.objects.filter(pk__in=[pk for (pk,) in ids]).exclude(state__in=UNFINISHED)
    cutoff = timezone.now() - timedelta(days=DAYS_TO_ANSWER)
    for job in stopped:
        if job.status != ImportStatus.ASKING or job.created_at < cutoff:
            cancel_import(job=job)


def erase_imports(*, user: User) -> None:
    """For an account that is being erased: delete its imports and the films that only it has."""
    for job in user.imports.all():
        jobs.cancel(job)
        _drop_unsaved(job)
        while ids := list(job.rows.values_list("pk", flat=True)[:2000]):
            with batch_transaction():
                ImportRow.objects.filter(pk__in=ids).only("pk").delete()
    unlisted.release_all(user=user)


def _drop_unsaved(job: Import) -> None:
    Upload.objects.filter(job=job).only("pk").delete()
    job.pending.only("pk", "job").delete()


def _create(user: User, file: IO[bytes], name: str, answers: dict[str, Any]) -> Import:
    name = " ".join(tidy(name.encode(errors="replace").decode()).split())[-200:] or _("The file")
    content = file.read(limits.LARGEST_FILE + 1)
    _check_size(name, len(content))
    if not content:
        raise ValidationError({"file": _("%(file)s is empty.") % {"file": name}})
    with transaction.atomic():
        job = Import.objects.create(
            user=user,
            name=name,
            language=get_language() or settings.LANGUAGE_CODE,
            answers={asked: answer for asked, answer in answers.items() if answer},
        )
        Upload.objects.create(job=job, content=content)
    return job


def _check_size(name: str, size: int) -> None:
    try:
        limits.check_size(name, size)
    except FileError as error:
        raise ValidationError({"file": limits.explain(error)}) from None


def _restart(job: Import, row: QuerySet[Import], **fields: object) -> None:
    _queue(job, row, stage="", progress=0, error="", finished_at=None, **fields)
    job.refresh_from_db()


def _queue(job: Import, row: QuerySet[Import], **fields: object) -> None:
    """Put the job at the back of the queue, with all its attempts, if `row` still finds it."""
    if row.update(state=JobState.QUEUED, heartbeat_at=timezone.now(), attempts=0, **fields):
        jobs.start(job)
