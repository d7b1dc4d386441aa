"""Simkl's free backup: one JSON document, with lists of movies, shows and anime."""

from functools import partial
from typing import Any

from movierec.imports.formats import values
from movierec.imports.formats.columns import STATUSES, UNFINISHED
from movierec.imports.formats.dates import day_of, seconds
from movierec.imports.formats.documents import at, date_order, list_at, text_at
from movierec.imports.formats.entries import Answers, ImportData, ImportEntry, Note, Unrecognised
from movierec.imports.formats.limits import RowBudget
from movierec.ratings.models import MarkKind

SCALE = 10


def read_simkl(document: Any, name: str, answers: Answers, left: RowBudget) -> ImportData:
    items = [item for kind in ("movies", "anime", "shows") for item in list_at(document, kind)]
    if not any(at(item, kind, "ids") for item in items for kind in ("movie", "show")):
        raise Unrecognised
    left.spend(rows=len(items))
    order = date_order(items, answers)
    entries = [_entry(item, name, number, order) for number, item in enumerate(items, 1)]
    return ImportData(entries, scale=SCALE)


def _entry(item: Any, name: str, number: int, order: str) -> ImportEntry:
    film = at(item, "movie") or at(item, "show")
    entry = ImportEntry(name, number, values.read_title(text_at(film, "title")))
    if not (at(item, "movie") or text_at(item, "anime_type") == "movie"):
        entry.add_note(Note.NOT_A_FILM)
        return entry
    entry.imdb_id = values.read_const(text_at(film, "ids", "imdb"))
    entry.tmdb_id = values.read_id(text_at(film, "ids", "tmdb"))
    values.set_year(entry, text_at(film, "year"))

    moment = partial(values.moment_in, entry, order=order)
    status = STATUSES.get(text_at(item, "status").casefold())
    watched = moment(text_at(item, "last_watched_at"))
    if rating := text_at(item, "user_rating"):
        values.set_score(entry, rating, SCALE, moment(text_at(item, "user_rated_at")) or watched)
    if status == MarkKind.WATCHLIST:
        values.put_on_list(entry, status, moment(text_at(item, "added_to_watchlist_at")))
    elif status != UNFINISHED:
        if watched and seconds(watched) > 1:  # An unknown day is given as the start of 1970.
            entry.activity.add_viewing(day_of(watched))
        values.put_on_list(entry, MarkKind.SEEN.value, watched)
    elif not entry.activity:
        entry.add_note(Note.UNFINISHED, text_at(item, "status"))
    return entry
