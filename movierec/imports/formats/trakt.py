"""Trakt's JSON: ratings, history, watchlist, hidden films and comments."""

import re
from functools import partial
from typing import Any

from movierec.imports.formats import values
from movierec.imports.formats.dates import day_of, seconds
from movierec.imports.formats.documents import at, text_at
from movierec.imports.formats.entries import (
    ImportData,
    ImportEntry,
    ImportSource,
    Note,
    Review,
    Unrecognised,
)

SCALE = 10
KINDS = {"movie", "show"}  # An episode or a season comes with its show.
ACTIVITY_KEYS = {"rating", "watched_at", "last_watched_at", "listed_at", "hidden_at", "comment"}
# To hide a film from Trakt's calendar or progress page is no opinion of the film.
HIDDEN_ELSEWHERE = re.compile(r"hidden[-_/](calendar|progress|dropped|comments)", re.I)


def read_trakt(items: Any, name: str, order: str, meaning: str | None) -> ImportData:
    if not isinstance(items, list) or not any(map(_has_activity, items)):
        raise Unrecognised
    if HIDDEN_ELSEWHERE.search(name):
        raise Unrecognised
    meaning = meaning or values.meaning_in_name(name)
    entries = [_entry(item, name, number, order, meaning) for number, item in enumerate(items, 1)]
    return ImportData(ImportSource.TRAKT, entries, SCALE)


def _has_activity(item: Any) -> bool:
    return isinstance(item, dict) and bool(item.keys() & ACTIVITY_KEYS and item.keys() & KINDS)


def _entry(item: Any, name: str, number: int, order: str, meaning: str | None) -> ImportEntry:
    entry = ImportEntry(name, number)
    if not isinstance(film := at(item, "movie"), dict):
        # Its ids are left out, because TMDB numbers films and shows separately.
        show = at(item, "show") or at(item, "episode") or at(item, "person")
        entry.title = values.read_title(text_at(show, "title") or text_at(show, "name"))
        entry.add_note(Note.NOT_A_FILM if show else Note.BAD_ROW, text_at(item, "type"))
        return entry
    entry.title = values.read_title(text_at(film, "title"))
    entry.imdb_id = values.read_const(text_at(film, "ids", "imdb"))
    entry.tmdb_id = values.read_id(text_at(film, "ids", "tmdb"))
    values.set_year(entry, text_at(film, "year"))

    moment = partial(values.moment_in, entry, order=order)
    if rating := text_at(item, "rating"):
        values.set_score(entry, rating, SCALE, moment(text_at(item, "rated_at")))
    if watched_at := text_at(item, "watched_at") or text_at(item, "last_watched_at"):
        watched = moment(watched_at)
        if watched and seconds(watched):  # Trakt dates a viewing on an unknown day 1970.
            entry.activity.add_viewing(day_of(watched))
        values.put_on_list(entry, "seen", watched)
    if listed_at := text_at(item, "listed_at"):
        values.put_on_list(entry, meaning or values.ask_meaning(name), moment(listed_at))
    if hidden_at := text_at(item, "hidden_at"):
        values.put_on_list(entry, "hidden", moment(hidden_at))
    if body := text_at(item, "comment", "comment"):
        when = moment(text_at(item, "comment", "created_at"))
        spoiler = at(item, "comment", "spoiler") is True or "[spoiler]" in body
        entry.activity.reviews.append(Review(body, seconds(when), spoiler))
    if not entry.activity:
        entry.add_note(Note.NO_RATING)
    return entry
