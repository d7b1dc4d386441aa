"""Our own archive, as `archiving` writes it."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from movierec.imports.formats import lists, values
from movierec.imports.formats.dates import day_of, read_moment, seconds
from movierec.imports.formats.documents import (
    at,
    date_order,
    list_at,
    text_at,
    texts_at,
    verbatim_at,
)
from movierec.imports.formats.entries import (
    Answers,
    ImportData,
    ImportEntry,
    ListDetails,
    Note,
    Review,
    Unrecognised,
)
from movierec.imports.formats.limits import RowBudget
from movierec.lists.models import Visibility
from movierec.ratings.models import MarkKind

FILE = "movierec.json"
SCALE = 5
FORMAT = "movierec archive 2"
# Version 2 only added fields, so one reader serves both.
FORMATS = {"movierec archive 1", FORMAT}
VOTES_KEY = "votes in "  # A club's name follows, to make the key of the list of votes there.
MOST_NAMES_SHOWN = 500


def list_key(pk: object, created_at: str) -> str:
    return f"movierec {pk} {created_at}"


def _count_rows(document: Any) -> int:
    """Count each diary entry, comment, list, list entry and vote, and each film with no diary."""
    films = list_at(document, "films")
    rows = sum(len(list_at(film, "diary") + list_at(film, "comments")) or 1 for film in films)
    rows += sum(1 + len(list_at(each, "films")) for each in list_at(document, "lists"))
    return rows + sum(len(list_at(club, "votes")) for club in list_at(document, "clubs"))


def read_archive(document: Any, name: str, answers: Answers, left: RowBudget) -> ImportData:
    if text_at(document, "format").rstrip(".").casefold() not in FORMATS:
        raise Unrecognised
    left.spend(rows=_count_rows(document))
    order = date_order(document, answers)
    films = list_at(document, "films")
    entries = [_entry(film, name, number, order) for number, film in enumerate(films, 1)]
    features = list_at(document, "switched_off_features")
    muted = [(text_at(feature, "kind").lower(), text_at(feature, "name")) for feature in features]
    data = ImportData(entries, scale=SCALE, muted=muted)
    for details, listed in _lists(document, order):
        data.lists.append(details)
        for position, film in enumerate(listed, 1):
            entries.append(entry := _film(film, name, len(entries) + 1))
            added = values.moment_in(entry, text_at(film, "added_at"), order)
            lists.add_to_list(entry, details, position, verbatim_at(film, "note"), added)
    data.not_restored = _not_restored(document)
    return data


def _film(film: Any, name: str, number: int) -> ImportEntry:
    entry = ImportEntry(name, number, values.read_title(text_at(film, "title")))
    entry.own_id = text_at(film, "id") or str(number)
    entry.imdb_id = values.read_const(text_at(film, "imdb_id"))
    entry.tmdb_id = values.read_id(text_at(film, "tmdb_id"))
    values.set_year(entry, text_at(film, "year"))
    return entry


def _entry(film: Any, name: str, number: int, order: str) -> ImportEntry:
    entry = _film(film, name, number)
    activity = entry.activity
    moment = partial(values.moment_in, entry, order=order)
    if rating := text_at(film, "rating"):
        values.set_score(entry, rating, SCALE, moment(text_at(film, "rated_at")))
    for viewing in list_at(film, "diary"):
        if day := moment(text_at(viewing, "date")):
            activity.add_viewing(day_of(day), at(viewing, "rewatch") is True)
            values.set_tags(entry, day_of(day), texts_at(viewing, "tags"))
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


def _lists(document: Any, order: str) -> list[tuple[ListDetails, list[Any]]]:
    """Each list with its films. A club can't move with one member, so their votes become a list."""
    found = {}
    for each in list_at(document, "lists"):
        details = lists.list_details(
            list_key(text_at(each, "id"), text_at(each, "created_at")),
            text_at(each, "name"),
            verbatim_at(each, "description"),
            ordered=at(each, "ordered") is True,
            made=read_moment(text_at(each, "created_at"), order),
        )
        found[details.key] = (details, list_at(each, "films"))
    for club in list_at(document, "clubs"):
        if votes := list_at(club, "votes"):
            details = lists.list_details(
                VOTES_KEY + text_at(club, "name"),
                _("My votes in %(club)s") % {"club": text_at(club, "name")},
                ordered=False,
                made=read_moment(text_at(club, "joined_at"), order),
            )
            found.setdefault(details.key, (details, []))[1].extend(votes)
    return list(found.values())


def _not_restored(document: Any) -> dict[str, Any]:
    """What concerns other people, or who may see what. Only the member can set that up again."""

    def names(section: str, field: str) -> list[str]:
        rows = list_at(document, section)[:MOST_NAMES_SHOWN]
        return [values.read_title(text_at(row, field))[:150] for row in rows]

    shared = (Visibility.FOLLOWERS, Visibility.EVERYONE)
    found = {
        "clubs": names("clubs", "name"),
        "following": names("following", "username"),
        "followers": names("followers", "username"),
        "blocked": names("blocked", "username"),
        "media_servers": names("media_accounts", "on"),
        "sent_films": len(list_at(document, "sent_films")),
        "reports": len(list_at(document, "reports")),
        "shared_lists": sum(at(x, "visibility") in shared for x in list_at(document, "lists")),
        "ratings_public": at(document, "profile", "ratings_public") is True,
        "findable": at(document, "profile", "findable") is True,
    }
    return {name: value for name, value in found.items() if value}
