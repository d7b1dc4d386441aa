"""A worker's part: read the upload, match its films and write them, or undo all that.

Each batch is one short transaction that also stores its rows of the report, so a job that is run
again after its worker died carries on from there.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext_noop

from movierec.core.bulk import batch_transaction, batches, insert
from movierec.core.files.errors import FileError
from movierec.core.jobs.services import JobFailed, JobTakenAway, Progress
from movierec.imports import ledger, unlisted
from movierec.imports.formats.entries import Answers, Entry, Note, Question, Reading, Said
from movierec.imports.formats.gathering import gather, totals
from movierec.imports.formats.limits import explain
from movierec.imports.formats.reading import read_upload
from movierec.imports.models import Import, ImportRow, Outcome, Upload
from movierec.movies.facts import Facts
from movierec.movies.matching import Match, match_films
from movierec.movies.queries import shown_features
from movierec.ratings.models import MutedFeature
from movierec.ratings.services import changing_taste
from movierec.ratings.tallies import lock_movies

BATCH = 500
# A batch also ends at this many diary entries and reviews, to keep its transaction short.
HEAVIEST_BATCH = 5000
MOST_UNUSED_SHOWN = 100

READING = gettext_noop("Reading the file")
MATCHING = gettext_noop("Finding the films")
SAVING = gettext_noop("Saving your history")
UNDOING = gettext_noop("Undoing the import")


def run(job: Import, report: Progress) -> None:
    with translation.override(job.language):
        if job.undo:
            _undo(job, report)
        else:
            _import(job, report)


def _import(job: Import, report: Progress) -> None:
    report(READING, 0)
    try:
        reading = read_upload(_content(job), job.name, Answers(**job.answers))
    except FileError as error:
        raise JobFailed(explain(error)) from None
    except Question as question:
        _update(job, asked=question.asked, doubt=str(question))
        return
    entries = gather(reading.entries)
    report(MATCHING, 0.1)
    rows = [_row(job, entry) for entry in entries]
    _decide(job, rows, entries)
    unused = reading.unused[:MOST_UNUSED_SHOWN]
    counted = totals(
        e for e, row in zip(entries, rows, strict=True) if row.outcome != Outcome.SKIPPED
    )
    _update(job, source=reading.source, scale=reading.scale, totals=counted, unused=unused)

    done = job.rows.count()
    for batch in _light_batches(rows[done:]):
        with _writing(job, report, SAVING, 0.25 + 0.75 * done / len(rows)):
            _save(job, batch)
        done += len(batch)
    if reading.muted:
        with _writing(job, report, SAVING, 1):
            _mute(job, reading)


def _content(job: Import) -> bytes:
    if upload := Upload.objects.filter(job=job).first():
        return bytes(upload.content)
    raise JobTakenAway


def _update(job: Import, **fields: object) -> None:
    Import.objects.filter(pk=job.pk).update(**fields)


@contextmanager
def _writing(job: Import, report: Progress, stage: str, share: float) -> Iterator[None]:
    """Reporting inside the transaction means that nothing is written once a cancel is answered."""
    with batch_transaction(), changing_taste(job.user):
        report(stage, share)
        yield


def _row(job: Import, entry: Entry) -> ImportRow:
    row = ImportRow(
        job_id=job.pk,
        file=entry.file,
        line=entry.line,
        title=entry.title,
        original_title="" if entry.original_title == entry.title else entry.original_title,
        year=entry.year,
        imdb_id=entry.imdb_id,
        tmdb_id=entry.tmdb_id,
        outcome=Outcome.SKIPPED,
        note=entry.note or "",
        detail=entry.detail,
    )
    if not entry.unusable and entry.said:
        row.key, row.said = entry.key, entry.said
    return row


def _decide(job: Import, rows: Sequence[ImportRow], entries: Sequence[Entry]) -> None:
    """Give each row its outcome. One that is to be added gets its film when it is saved."""
    # A film goes where it went last time, so that corrections last and a repeat changes nothing.
    earlier = ImportRow.objects.filter(job__user=job.user, job__undo=False).order_by("pk")
    earlier = earlier.filter(Q(movie__isnull=False) | Q(note=Note.LEFT_OUT))
    remembered = dict(earlier.values_list("key", "movie_id").iterator())
    usable = [(row, entry) for row, entry in zip(rows, entries, strict=True) if row.key]
    # What may be television counts only if the catalogue has it under that very id.
    doubted = (Note.NOT_A_FILM, Note.UNKNOWN_TYPE)
    films = [Facts(imdb_id=row.imdb_id) if row.note in doubted else row.film for row, _ in usable]
    for (row, entry), match in zip(usable, match_films(films), strict=True):
        if row.key in remembered:
            match = Match(remembered[row.key])
            if not match.movie_id:
                row.note, row.detail = Note.LEFT_OUT, ""
                continue
        elif entry.namesake:
            row.outcome, row.note, row.detail = Outcome.AMBIGUOUS, Note.NAMESAKE, ""
            row.candidates = [match.movie_id] if match.movie_id else list(match.candidates)
            continue
        if match.movie_id:
            row.outcome, row.movie_id, row.loose = Outcome.MATCHED, match.movie_id, match.loose
            if row.note in doubted:
                row.note = row.detail = ""
        elif match.candidates or row.note == Note.UNKNOWN_TYPE:
            row.outcome, row.candidates = Outcome.AMBIGUOUS, list(match.candidates)
        elif not row.title:
            row.note = Note.NO_TITLE
        elif row.note != Note.NOT_A_FILM:
            row.outcome = Outcome.ADDED


def _light_batches(rows: Sequence[ImportRow]) -> Iterator[list[ImportRow]]:
    batch: list[ImportRow] = []
    weight = 0
    for row in rows:
        batch.append(row)
        weight += len(row.said.viewings) + len(row.said.reviews)
        if len(batch) == BATCH or weight >= HEAVIEST_BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _save(job: Import, rows: Sequence[ImportRow]) -> None:
    unknown = [row for row in rows if row.outcome == Outcome.ADDED]
    arrivals = unlisted.Arrivals([row.film for row in unknown])
    present = set(lock_movies([row.movie_id for row in rows if row.movie_id] + arrivals.shared))
    for row, pk in zip(unknown, arrivals.save(job.user), strict=True):
        row.movie_id = pk
    for row in rows:
        if row.outcome == Outcome.MATCHED and row.movie_id not in present:
            row.outcome, row.movie_id = Outcome.AMBIGUOUS, None  # merged or deleted just now
    ledger.apply(user=job.user, rows=rows)
    _insert(rows)


def _insert(rows: Sequence[ImportRow]) -> None:
    """`bulk_create` would take longer than all the rest of the transaction."""
    fields = [field for field in ImportRow._meta.concrete_fields if not field.primary_key]
    columns = [field.attname for field in fields]
    encoders: dict[type, Callable[[Any], str]] = {Said: str, list: json.dumps}
    values = [
        [encode(value) if (encode := encoders.get(type(value))) else value for value in row]
        for row in map(attrgetter(*columns), rows)
    ]
    insert(ImportRow, columns, values)


def _mute(job: Import, reading: Reading) -> None:
    wanted = set(reading.muted)
    had = set(job.user.muted.values_list("feature_id", flat=True))
    new = []
    for names in batches(sorted({name for _, name in wanted})):
        for feature in shown_features().filter(name__in=names):
            if (feature.kind, feature.name) in wanted:
                wanted.remove((feature.kind, feature.name))
                if feature.pk not in had:
                    new.append(MutedFeature(user=job.user, feature=feature))
    made = [muted.pk for muted in MutedFeature.objects.bulk_create(new)]
    unused = reading.unused + sorted(name[:200] for _, name in wanted)
    _update(job, muted=job.muted + made, unused=unused[:MOST_UNUSED_SHOWN])


def _undo(job: Import, report: Progress) -> None:
    ids = list(job.rows.order_by("-pk").values_list("pk", flat=True))
    for number, batch in enumerate(batches(ids, BATCH)):
        with _writing(job, report, UNDOING, number * BATCH / len(ids)):
            rows = list(job.rows.filter(pk__in=batch).order_by("-pk"))
            unlisted.queue_for_unlisted()
            movie_ids = lock_movies([row.movie_id for row in rows if row.movie_id])
            ledger.revert(user=job.user, rows=rows)
            job.rows.filter(pk__in=batch).delete()
            unlisted.release(user=job.user, movie_ids=movie_ids)
    if job.muted:
        with _writing(job, report, UNDOING, 1):
            job.user.muted.filter(pk__in=job.muted).delete()
