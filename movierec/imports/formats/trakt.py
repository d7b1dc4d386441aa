"""Trakt's JSON: ratings, history, watchlist, hidden films and comments."""

from typing import Any

from movierec.imports.formats import values
from movierec.imports.formats.dates import day_of, seconds
from movierec.imports.formats.documents import at, text_at
from movierec.imports.formats.entries import (
    Answers,
    Entry,
    Note,
    Reading,
    Review,
    Source,
    Unrecognised,
)
from movierec.imports.formats.scales import read_rating

SCALE = 10
KINDS = {"movie", "show"}  # An episode or a season comes with its show.
TELLING = {"rating", "watched_at", "last_watched_at", "listed_at", "hidden_at", "comment"}


def read_trakt(items: Any, name: str, answers: Answers) -> Reading:
    if not isinstance(items, list) or not any(map(_tells_something, items)):
        raise Unrecognised
    entries = [_entry(item, name, number, answers) for number, item in enumerate(items, 1)]
    return Reading(Source.TRAKT, entries, SCALE)


def _tells_something(item: Any) -> bool:
    return isinstance(item, dict) and bool(item.keys() & TELLING and item.keys() & KINDS)


def _entry(item: Any, name: str, number: int, answers: Answers) -> Entry:
    entry = Entry(name, number)
    if not isinstance(film := at(item, "movie"), dict):
        # Never by id either: TMDB numbers films and shows separately.
        show = at(item, "show") or at(item, "episode") or at(item, "person")
        entry.title = values.read_title(text_at(show, "title") or text_at(show, "name"))
        entry.remark(Note.NOT_A_FILM if show else Note.BAD_ROW, text_at(item, "type"))
        return entry
    entry.title = values.read_title(text_at(film, "title"))
    entry.imdb_id = values.read_const(text_at(film, "ids", "imdb"))
    entry.tmdb_id = values.read_id(text_at(film, "ids", "tmdb"))
    values.set_year(entry, text_at(film, "year"))

    if rating := text_at(item, "rating"):
        written = read_rating(rating)
        if half_stars := written and written.half_stars(SCALE):
            when = values.moment_in(entry, text_at(item, "rated_at"))
            entry.said.score = values.score_at(half_stars, when)
        else:
            entry.remark(Note.BAD_RATING, rating)
    if watched_at := text_at(item, "watched_at") or text_at(item, "last_watched_at"):
        watched = values.moment_in(entry, watched_at)
        if watched and seconds(watched):  # Trakt dates a viewing on an unknown day 1970.
            entry.said.add_viewing(day_of(watched))
        values.put_on_list(entry, "seen", watched)
    if listed_at := text_at(item, "listed_at"):
        meaning = values.list_meaning(name, answers.meaning)
        values.put_on_list(entry, meaning, values.moment_in(entry, listed_at))
    if hidden_at := text_at(item, "hidden_at"):
        values.put_on_list(entry, "hidden", values.moment_in(entry, hidden_at))
    if body := text_at(item, "comment", "comment"):
        when = values.moment_in(entry, text_at(item, "comment", "created_at"))
        spoiler = at(item, "comment", "spoiler") is True or "[spoiler]" in body
        entry.said.reviews.append(Review(body, seconds(when), spoiler))
    if not entry.said:
        entry.remark(Note.NO_RATING)
    return entry
