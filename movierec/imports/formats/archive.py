"""Our own archive, as `exporting` writes it."""

from typing import Any

from movierec.imports.formats import values
from movierec.imports.formats.dates import day_of, seconds
from movierec.imports.formats.documents import at, list_at, text_at, verbatim_at
from movierec.imports.formats.entries import Entry, Note, Reading, Review, Source
from movierec.imports.formats.scales import read_rating
from movierec.ratings.models import MarkKind

FILE = "movierec.json"
FORMAT = "movierec archive 1"


def is_archive(document: Any) -> bool:
    return text_at(document, "format").rstrip(".").casefold() == FORMAT


def read_archive(document: Any, name: str) -> Reading:
    films = list_at(document, "films")
    entries = [_entry(film, name, number) for number, film in enumerate(films, 1)]
    features = list_at(document, "switched_off_features")
    muted = [(text_at(feature, "kind").lower(), text_at(feature, "name")) for feature in features]
    return Reading(Source.MOVIEREC, entries, 5, muted)


def _entry(film: Any, name: str, number: int) -> Entry:
    entry = Entry(name, number, values.read_title(text_at(film, "title")), own_id=str(number))
    entry.imdb_id = values.read_const(text_at(film, "imdb_id"))
    entry.tmdb_id = values.read_id(text_at(film, "tmdb_id"))
    values.set_year(entry, text_at(film, "year"))
    said = entry.said

    if rating := text_at(film, "rating"):
        written = read_rating(rating)
        if half_stars := written and written.half_stars(5):
            when = values.moment_in(entry, text_at(film, "rated_at"))
            said.score = values.score_at(half_stars, when)
        else:
            entry.remark(Note.BAD_RATING, rating)
    for viewing in list_at(film, "diary"):
        if day := values.moment_in(entry, text_at(viewing, "date")):
            said.add_viewing(day_of(day), at(viewing, "rewatch") is True)
    for kind in MarkKind.values:
        if marked_at := text_at(film, "marks", kind):
            said.marks[kind] = seconds(values.moment_in(entry, marked_at))
    for comment in list_at(film, "comments"):
        if (body := verbatim_at(comment, "text")).strip():
            when = values.moment_in(entry, text_at(comment, "created_at"))
            said.reviews.append(Review(body, seconds(when), at(comment, "spoiler") is True))
    if not said:
        entry.remark(Note.NO_RATING)
    return entry
