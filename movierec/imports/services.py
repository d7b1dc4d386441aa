"""An import's life: uploaded, perhaps asked about, run, and perhaps cancelled or undone."""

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

from movierec.core.files.errors import FileError
from movierec.core.files.text import tidy
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.imports.formats import limits
from movierec.imports.models import Import, Status, Upload
from movierec.users.models import User

MOST_A_DAY = 50
DAYS_TO_ANSWER = 7
FORM_BYTES = 10_000  # what a form may add to its file


def check_length(*, request: HttpRequest) -> None:
    """Refuse an upload by the length that it announces, before any of it is read."""
    length = request.META.get("CONTENT_LENGTH") or ""
    _check_size(_("The file"), int(length) - FORM_BYTES if length.isdecimal() else 0)


def start_import(*, user: User, file: IO[bytes], name: str, **answers: Any) -> Import:
    """Keep an upload and hand it to a worker. `answers` settle doubts ahead: see `Answers`."""
    today = user.imports.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if today.exclude(state=JobState.FAILED).count() >= MOST_A_DAY:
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
    perform_import(pk=job.pk, echo=echo)
    job.refresh_from_db()
    return job


def perform_import(*, pk: int, echo: jobs.Progress | None = None) -> None:
    from movierec.imports.running import run

    jobs.perform(Import, pk, run, echo)
    Upload.objects.filter(job=pk, job__asked="").exclude(job__state__in=UNFINISHED).only(
        "pk"
    ).delete()


def answer_import(*, job: Import, answer: str) -> None:
    """Answer the import's question with one of its choices, and run it again."""
    if job.status != Status.ASKING:
        raise ValidationError(_("This import is not waiting for an answer."))
    choices = {str(value): value for value, _label in job.choices}
    if answer not in choices:
        message = _("Answer with one of: %(choices)s.") % {"choices": ", ".join(choices)}
        raise ValidationError({"answer": message})
    asking = Import.objects.filter(pk=job.pk, state=JobState.DONE, asked=job.asked)
    answers = {**job.answers, job.asked: choices[answer]}
    _requeue(job, asking, answers=answers, asked="", doubt="", attempts=0)


@transaction.atomic
def cancel_import(*, job: Import) -> None:
    """Stop it. What it has saved so far stays, until it is undone."""
    row = Import.objects.filter(pk=job.pk, undo=False)
    stoppable = row.filter(state__in=UNFINISHED) | row.exclude(asked="")
    stoppable.update(state=JobState.CANCELLED, finished_at=timezone.now(), asked="", doubt="")
    Upload.objects.filter(job=job).only("pk").delete()
    job.refresh_from_db()


def undo_import(*, job: Import) -> None:
    """Have a worker take back what it wrote, except where the member has changed that since."""
    cancel_import(job=job)
    if job.status not in (Status.UNDOING, Status.UNDONE):
        _requeue(job, Import.objects.filter(pk=job.pk).exclude(state__in=UNFINISHED), undo=True)


def drop_spent_uploads() -> None:
    """Those of imports whose worker died for good, or whose question nobody answered."""
    waiting = Import.objects.filter(pk__in=list(Upload.objects.values_list("pk", flat=True)))
    cutoff = timezone.now() - timedelta(days=DAYS_TO_ANSWER)
    for job in waiting.exclude(state__in=UNFINISHED):
        if job.status != Status.ASKING or job.created_at < cutoff:
            cancel_import(job=job)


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


def _requeue(job: Import, row: QuerySet[Import], **fields: object) -> None:
    fresh = {"stage": "", "progress": 0, "error": "", "finished_at": None}
    if row.update(state=JobState.QUEUED, heartbeat_at=timezone.now(), **fresh, **fields):
        jobs.start(job)
    job.refresh_from_db()
