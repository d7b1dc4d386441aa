"""The worker's part of an import: reading the upload, saving its films, and undoing that.

The work is done in turns of a few thousand rows, so that a large import can let others go first.
Each batch is one short transaction, so a job whose worker died carries on from the next batch.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext_noop

from movierec.catalogue.curation.listing import list_shared_films
from movierec.core.bulk import batch_transaction, batches
from movierec.core.files.errors import FileError
from movierec.core.jobs.services import JobFailed, JobTakenAway, Progress
from movierec.imports import lists, pending, unlisted
from movierec.imports.formats.entries import AmbiguousFile, Answers, ListDetails, Note
from movierec.imports.formats.limits import explain
from movierec.imports.formats.reading import read_upload
from movierec.imports.ledger import Ledger, lock_rows, open_ledger
from movierec.imports.matching import match_entries
from movierec.imports.models import Import, ImportRow, Outcome, PendingBatch, Upload
from movierec.imports.signals import rows_saved
from movierec.movies.queries import shown_features
from movierec.movies.services import lock_current
from movierec.ratings.models import MutedFeature
from movierec.ratings.services import changing_taste

BATCHES_A_TURN = 10

READING = gettext_noop("Reading the file")
MATCHING = gettext_noop("Finding the films")
SAVING = gettext_noop("Saving your history")
UNDOING = gettext_noop("Undoing the import")


def take_turn(job: Import, report: Progress) -> bool:
    """Do the next part of the job, and return whether there is more to do."""
    with translation.override(job.language):
        if job.undo:
            return _undo(job, report)
        if upload := Upload.objects.filter(job=job).first():
            _read(job, upload, report)
            if job.pending.count() > BATCHES_A_TURN:
                return True
        if job.pending.exists():
            return _save_pending(job, report)
        return job.overwrite and _overwrite_ratings(job, report)


@contextmanager
def _batch(job: Import) -> Iterator[None]:
    """The transaction of one batch. Report progress inside it, after locking films.

    The report rolls the batch back if the job has been cancelled. It also locks the job's row,
    which a merge does only after it has locked films.
    """
    with batch_transaction(), changing_taste(job.user):
        yield


def _read(job: Import, upload: Upload, report: Progress) -> None:
    report(READING, 0)
    try:
        data = read_upload(bytes(upload.content), job.name, Answers(**job.answers))
    except FileError as error:
        raise JobFailed(explain(error)) from None
    except AmbiguousFile as question:
        with transaction.atomic():
            report(READING, 0)
            job.asked, job.doubt, job.preview = question.asked, str(question), question.preview
            job.save(update_fields=["asked", "doubt", "preview"])
        return
    made = pending.make_batches(job, data)
    with transaction.atomic():
        report(MATCHING, 0)
        _claim(Upload.objects.filter(job=job))
        pending.store_batches(job, data, made)


def _claim(work: QuerySet[Upload] | QuerySet[PendingBatch]) -> None:
    """Delete a piece of work as it is done, so that no other worker can do it again."""
    if not work.only("pk").delete()[0]:
        raise JobTakenAway


def _save_pending(job: Import, report: Progress) -> bool:
    turn = list(job.pending.order_by("pk")[:BATCHES_A_TURN])
    done, left = job.rows.count() / pending.BATCH, job.pending.count()
    matched = iter(match_entries(job, [e for batch in turn for e in pending.entries_of(batch)]))
    for number, batch in enumerate(turn):
        with _batch(job):
            if batch.lists:
                _note_unused(job, lists.make_lists(job, [ListDetails(*x) for x in batch.lists]))
            _save_rows(job, list(islice(matched, len(batch.entries))))
            _mute_features(job, batch.muted)
            report(SAVING, (done + number) / (done + left))
            _claim(job.pending.filter(pk=batch.pk))
    if left > len(turn):
        return True
    if job.format and job.format.public:
        added = job.rows.filter(movie__listed=False).values_list("movie_id", flat=True)
        list_shared_films(movie_ids=set(added))
    return False


def _save_rows(job: Import, rows: Sequence[ImportRow]) -> None:
    matched = [row for row in rows if row.movie_id]
    added = [row for row in rows if row.outcome == Outcome.ADDED]
    apart = {n for n, row in enumerate(added) if row.note == Note.NAMESAKE}
    films = unlisted.UnlistedFinder([row.film for row in added], apart=apart)
    current = lock_current([row.movie_id for row in matched if row.movie_id] + films.existing_ids)
    for row in matched:
        row.movie_id = current.get(row.movie_id or 0)
        if not row.movie_id:  # An admin has deleted the film since it was matched.
            row.outcome = Outcome.AMBIGUOUS
    for row, pk in zip(added, films.save(job.user, current), strict=True):
        row.movie_id = pk
    with open_ledger(job.user, {row.movie_id for row in rows if row.movie_id}) as ledger:
        ledger.add(rows)
    rows_saved.send(Import, job=job, rows=rows)


def _mute_features(job: Import, features: list[list[str]]) -> None:
    if not features:
        return
    wanted = {(kind, name) for kind, name in features}
    had = set(job.user.muted.values_list("feature_id", flat=True))
    new = []
    for names in batches(sorted({name for _, name in wanted})):
        for feature in shown_features().filter(name__in=names):
            if (feature.kind, feature.name) in wanted:
                wanted.remove((feature.kind, feature.name))
                if feature.pk not in had:
                    new.append(MutedFeature(user=job.user, feature=feature))
    job.muted += [muted.pk for muted in MutedFeature.objects.bulk_create(new)]
    job.save(update_fields=["muted"])
    _note_unused(job, sorted(name[:200] for _, name in wanted))


def _note_unused(job: Import, names: list[str]) -> None:
    job.unused = (job.unused + names)[: pending.MOST_UNUSED_SHOWN]
    job.save(update_fields=["unused"])


def _overwrite_ratings(job: Import, report: Progress) -> bool:
    def overwrite(ledger: Ledger, rows: list[ImportRow]) -> None:
        for row in rows:
            ledger.overwrite_rating(row)

    return _change_rows(job, report, SAVING, job.kept_rows(), overwrite)


def _undo(job: Import, report: Progress) -> bool:
    if _change_rows(job, report, UNDOING, job.rows.all(), Ledger.remove):
        return True
    if job.muted or job.lists.exists():
        with _batch(job):
            lists.take_back_lists(job)
            job.user.muted.filter(pk__in=job.muted).delete()
    return False


def _change_rows(
    job: Import,
    report: Progress,
    stage: str,
    rows: QuerySet[ImportRow],
    change: Callable[[Ledger, list[ImportRow]], None],
) -> bool:
    """Change a turn's worth of the rows, each of which then leaves `rows`. Return if any remain."""
    left = rows.count()
    start = Import.objects.values_list("progress", flat=True).get(pk=job.pk)
    ids = list(rows.order_by("-pk").values_list("pk", flat=True)[: BATCHES_A_TURN * pending.BATCH])
    for number, batch in enumerate(batches(ids, pending.BATCH), 1):
        with _batch(job):
            unlisted.queue_for_unlisted()
            locked, movie_ids = lock_rows(rows.filter(pk__in=batch))
            with open_ledger(job.user, movie_ids) as ledger:
                change(ledger, ledger.track(locked))
            unlisted.release(user=job.user, movie_ids=movie_ids)
            report(stage, start + (1 - start) * min(1, number * pending.BATCH / left))
    return left > len(ids)
