"""Our own archive, as `exporting` writes it."""

from functools import partial
from typing import Any

from movierec.imports.formats import values
from movierec.imports.formats.dates import day_of, seconds
from movierec.imports.formats.documents import at, list_at, text_at, verbatim_at
from movierec.imports.formats.entries import ImportData, ImportEntry, ImportSource, Note, Review
from movierec.ratings.models import MarkKind

FILE = "movierec.json"
SCALE = 5
FORMAT = "movierec archive 1"


def is_archive(document: Any) -> bool:
    return text_at(document, "format").rstrip(".").casefold() == FORMAT


def count_rows(document: Any) -> int:
    """Count one row for each diary entry or comment, and one for a film that has neither."""
    films = list_at(document, "films")
    return sum(len(list_at(film, "diary") + list_at(film, "comments")) or 1 for film in films)


def read_archive(document: Any, name: str, order: str) -> ImportData:
    films = list_at(document, "films")
    entries = [_entry(film, name, number, order) for number, film in enumerate(films, 1)]
    features = list_at(document, "switched_off_features")
    muted = [(text_at(feature, "kind").lower(), text_at(feature, "name")) for feature in features]
    return ImportData(ImportSource.MOVIEREC, entries, SCALE, muted)


def _entry(film: Any, name: str, number: int, order: str) -> ImportEntry:
    entry = ImportEntry(name, number, values.read_title(text_at(film, "title")), own_id=str(number))
    entry.imdb_id = values.read_const(text_at(film, "imdb_id"))
    entry.tmdb_id = values.read_id(text_at(film, "tmdb_id"))
    values.set_year(entry, text_at(film, "year"))
    activity = entry.activity

    moment = partial(values.moment_in, entry, order=order)
    if rating := text_at(film, "rating"):
        values.set_score(entry, rating, SCALE, moment(text_at(film, "rated_at")))
    for viewing in list_at(film, "diary"):
        if day := moment(text_at(viewing, "date")):
            activity.add_viewing(day_of(day), at(viewing, "rewatch") is True)
    for kind in MarkKind.values:
        if marked_at := text_at(film, "marks", kind):
            activity.marks[kind] = seconds(moment(marked_at))
    for comment in list_at(film, "comments"):
        if (body := verbatim_at(comment, "text")).strip():
            when = moment(text_at(comment, "created_at"))
            activity.reviews.append(Review(body, seconds(when), at(comment, "spoiler") is True))
    if not activity:
        entry.add_note(Note.NO_RATING)
    return entry
