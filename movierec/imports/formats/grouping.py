"""Grouping an import's entries by film."""

from collections import defaultdict
from collections.abc import Sequence

from movierec.imports.formats.entries import ImportEntry, Listing, Note
from movierec.movies.titles import title_key
from movierec.ratings.models import MarkKind


def group_by_film(entries: Sequence[ImportEntry]) -> list[ImportEntry]:
    """Return one entry for each film, and one for each unusable row. Changes the given entries."""
    for entry in entries:
        if not (entry.title or entry.imdb_id or entry.tmdb_id):
            entry.add_note(Note.NO_TITLE)
    _number_namesakes([entry for entry in entries if not entry.unusable])
    _number_listings(entries)
    grouped = []
    films: dict[str, ImportEntry] = {}
    for entry in entries:
        if entry.unusable:
            grouped.append(entry)
        elif film := films.get(entry.key):
            _merge(film, entry)
        else:
            films[entry.key] = entry
            grouped.append(entry)
    for film in films.values():
        if film.watched and film.activity.score:
            film.activity.marks.pop(MarkKind.SEEN, None)
    return grouped


def _number_namesakes(entries: Sequence[ImportEntry]) -> None:
    """Keep films apart where one file has two links for the same title and year."""
    links: dict[tuple[str, str], set[str]] = defaultdict(set)
    named: dict[object, set[str]] = defaultdict(set)
    for entry in entries:
        if entry.own_id:
            links[entry.file, entry.key].add(entry.own_id)
            named[entry.file, title_key(entry.title), entry.year].add(entry.own_id)
    for entry in entries if named else []:
        entry.has_namesake = len(named[entry.file, title_key(entry.title), entry.year]) > 1
    numbers: dict[str, dict[str, int]] = {k: {} for (_, k), ids in links.items() if len(ids) > 1}
    # A diary row has no link to its film, so each viewing is asked about by itself.
    for entry in sorted(entries if numbers else [], key=_numbering_order):
        if (known := numbers.get(entry.key)) is not None:
            name = entry.own_id or " ".join(entry.activity.viewings)
            entry.namesake = known.setdefault(name, len(known))


def _numbering_order(entry: ImportEntry) -> tuple[bool, bool]:
    """Likes and lists come last, so that films keep the numbers that they got without them."""
    return bool(entry.activity.lists) or MarkKind.LIKED in entry.activity.marks, not entry.own_id


def _number_listings(entries: Sequence[ImportEntry]) -> None:
    """Give each list's films the positions from 1 up, in the order that the files give them."""
    listed: dict[str, list[dict[str, Listing]]] = defaultdict(list)
    for entry in entries:
        for key in entry.activity.lists:
            listed[key].append(entry.activity.lists)
    for key, films in listed.items():
        for position, lists in enumerate(sorted(films, key=lambda each: each[key].position), 1):
            lists[key] = lists[key]._replace(position=position)


def _merge(film: ImportEntry, entry: ImportEntry) -> None:
    activity, more = film.activity, entry.activity
    film.title, film.year = film.title or entry.title, film.year or entry.year
    film.tmdb_id = film.tmdb_id or entry.tmdb_id
    film.watched |= entry.watched
    if entry.note and not film.note:
        film.add_note(entry.note, entry.detail)
    for day, rewatch in more.viewings.items():
        activity.viewings[day] = rewatch or activity.viewings.get(day, False)
    for day, tags in more.tags.items():
        activity.tags[day] = list(dict.fromkeys(activity.tags.get(day, []) + tags))
    activity.lists = more.lists | activity.lists
    activity.marks = more.marks | activity.marks
    activity.reviews += more.reviews
    if not more.score:
        return
    if activity.score:
        old, new = (
            (not film.from_diary, activity.score.time),
            (not entry.from_diary, more.score.time),
        )
        if new < old:
            return
        if new == old and activity.score != more.score and not film.note:
            film.add_note(Note.REPEATED)
    activity.score, film.from_diary = more.score, entry.from_diary
    film.file, film.line = entry.file, entry.line
