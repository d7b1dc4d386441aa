"""Entries that have been read, and wait in the database to be matched and saved."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from movierec.core import bulk
from movierec.imports.formats.entries import Activity, ImportData, ImportEntry, Note
from movierec.imports.formats.grouping import group_by_film
from movierec.imports.models import Import, PendingBatch

BATCH = 500
# A batch also ends at this many viewings, reviews and list entries, to keep its transaction short.
HEAVIEST_BATCH = 5000
LISTS_A_BATCH = 100
MOST_UNUSED_SHOWN = 100

DEFAULTS = {field.name: getattr(ImportEntry("", 0), field.name) for field in fields(ImportEntry)}


def make_batches(job: Import, data: ImportData) -> list[PendingBatch]:
    # An import that was under way during an upgrade has saved some of its rows already.
    entries = group_by_film(data.entries)[job.rows.count() :]
    batches = [
        PendingBatch(job=job, lists=part) for part in bulk.batches(data.lists, LISTS_A_BATCH)
    ]
    batches += [PendingBatch(job=job, entries=list(map(_dump, part))) for part in _split(entries)]
    if data.muted:
        batches.append(PendingBatch(job=job, muted=data.muted))
    return batches


def store_batches(job: Import, data: ImportData, batches: Sequence[PendingBatch]) -> None:
    job.source, job.scale, job.not_restored = data.source, data.scale, data.not_restored
    job.unused = data.unused[:MOST_UNUSED_SHOWN]
    job.unused_columns = data.unused_columns[:MOST_UNUSED_SHOWN]
    job.save(update_fields=["source", "scale", "unused", "unused_columns", "not_restored"])
    PendingBatch.objects.bulk_create(batches, batch_size=20)


def entries_of(batch: PendingBatch) -> list[ImportEntry]:
    entries = []
    for stored in batch.entries:
        entry = ImportEntry(**{"file": "", "line": 0, **stored})
        entry.activity = Activity.parse(stored.get("activity", ""))
        entry.note = entry.note and Note(entry.note)
        entries.append(entry)
    return entries


def _dump(entry: ImportEntry) -> dict[str, Any]:
    given = {name: getattr(entry, name) for name in DEFAULTS}
    given = {name: value for name, value in given.items() if value != DEFAULTS[name]}
    return given | {"activity": str(entry.activity)}


def _split(entries: Sequence[ImportEntry]) -> Iterator[list[ImportEntry]]:
    batch: list[ImportEntry] = []
    weight = 0
    for entry in entries:
        batch.append(entry)
        activity = entry.activity
        weight += len(activity.viewings) + len(activity.reviews) + len(activity.lists)
        if len(batch) == BATCH or weight >= HEAVIEST_BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
