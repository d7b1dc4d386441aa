"""Trakt's JSON: ratings, history, watchlist, lists, favourites, hidden films and comments."""

import re
from functools import partial
from typing import Any

from movierec.imports.formats import lists, values
from movierec.imports.formats.dates import day_of, read_moment, seconds
from movierec.imports.formats.documents import at, date_order, text_at
from movierec.imports.formats.entries import (
    OWN_LIST,
    Answers,
    ImportData,
    ImportEntry,
    ListDetails,
    Note,
    Review,
    Unrecognised,
)
from movierec.imports.formats.limits import RowBudget

SCALE = 10
KINDS = {"movie", "show"}  # An episode or a season comes with its show.
ACTIVITY_KEYS = {"rating", "watched_at", "last_watched_at", "listed_at", "hidden_at", "comment"}
# To hide a film from Trakt's calendar or progress page is no opinion of the film.
HIDDEN_ELSEWHERE = re.compile(r"hidden[-_/](calendar|progress|dropped|comments)", re.I)
LIST_DETAILS = re.compile(r"(^|/)lists([-_]lists)?(-\d+)?\.json$", re.I)
# A long list comes in several files, whose names differ only in a number at the end.
LIST_FILE = re.compile(r"(?:^|/)(?:lists[-_])?list[-_](?:(\d+)\b-?)?([^/]*)\.json$", re.I)


def read_trakt(items: Any, name: str, answers: Answers, left: RowBudget) -> ImportData:
    if not isinstance(items, list) or HIDDEN_ELSEWHERE.search(name):
        raise Unrecognised
    left.spend(rows=len(items))
    order, meaning = date_order(items, answers), answers.meaning
    if LIST_DETAILS.search(name):
        return _read_list_details(items, order)
    if not any(map(_has_activity, items)):
        raise Unrecognised
    where = _own_list(name, meaning, items) or meaning or values.meaning_in_name(name)
    entries = [_entry(item, name, number, order, where) for number, item in enumerate(items, 1)]
    data = ImportData(entries, scale=SCALE)
    if isinstance(where, ListDetails) and any(entry.activity.lists for entry in entries):
        data.lists.append(where)
    return data


def _read_list_details(items: list[Any], order: str) -> ImportData:
    data = ImportData([])
    for item in items:
        if number := text_at(item, "ids", "trakt"):
            named = lists.list_details(
                f"trakt {number}",
                text_at(item, "name"),
                text_at(item, "description"),
                ordered=at(item, "display_numbers") is not False,
                made=read_moment(text_at(item, "created_at"), order),
            )
            data.list_details.append(named)
            if text_at(item, "item_count") == "0":
                data.lists.append(named)
    return data


def _own_list(name: str, meaning: str | None, items: list[Any]) -> ListDetails | None:
    if meaning in (None, OWN_LIST) and (match := LIST_FILE.search(name)):
        return lists.list_details(f"trakt {match[1] or match[2]}", lists.name_from_slug(match[2]))
    return lists.named_after_file(name, items) if meaning == OWN_LIST else None


def _has_activity(item: Any) -> bool:
    return isinstance(item, dict) and bool(item.keys() & ACTIVITY_KEYS and item.keys() & KINDS)


def _entry(
    item: Any, name: str, number: int, order: str, where: ListDetails | str | None
) -> ImportEntry:
    """`where` is the list, or the kind of mark, that the file's listed films belong to."""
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
    listed_at = text_at(item, "listed_at")
    if isinstance(where, ListDetails):
        rank = values.read_id(text_at(item, "rank")) or 0
        lists.add_to_list(entry, where, rank, text_at(item, "notes"), moment(listed_at))
    elif listed_at:
        values.put_on_list(entry, where or values.ask_meaning(name), moment(listed_at))
    if hidden_at := text_at(item, "hidden_at"):
        values.put_on_list(entry, "hidden", moment(hidden_at))
    if body := text_at(item, "comment", "comment"):
        when = moment(text_at(item, "comment", "created_at"))
        spoiler = at(item, "comment", "spoiler") is True or "[spoiler]" in body
        entry.activity.reviews.append(Review(body, seconds(when), spoiler))
    if not entry.activity:
        entry.add_note(Note.NO_RATING)
    return entry
