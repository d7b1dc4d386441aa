"""Bringing together all that an upload says about each film."""

from collections import Counter
from collections.abc import Iterable

from movierec.imports.formats.entries import Entry, Note
from movierec.ratings.models import MarkKind


def gather(entries: Iterable[Entry]) -> list[Entry]:
    """One entry a film, and one for each unusable row. The entries given are used up."""
    gathered = []
    films: dict[str, Entry] = {}
    own_ids: dict[tuple[str, str], dict[str, int]] = {}
    for entry in entries:
        if not (entry.title or entry.imdb_id or entry.tmdb_id):
            entry.remark(Note.NO_TITLE)
        if entry.unusable:
            gathered.append(entry)
            continue
        if entry.own_id:
            ids = own_ids.setdefault((entry.file, entry.key), {})
            entry.namesake = ids.setdefault(entry.own_id, len(ids))
        if film := films.get(entry.key):
            _merge(film, entry)
        else:
            films[entry.key] = entry
            gathered.append(entry)
    for film in films.values():
        if film.watched and film.said.score:
            del film.said.marks[MarkKind.SEEN]
    return gathered


def totals(films: Iterable[Entry]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for film in films:
        if not film.unusable:
            said = film.said
            counts.update(list(said.marks))
            counts.update(
                ratings=int(bool(said.score)),
                viewings=len(said.viewings),
                reviews=len(said.reviews),
            )
    return dict(counts)


def _merge(film: Entry, entry: Entry) -> None:
    said, more = film.said, entry.said
    film.title, film.year = film.title or entry.title, film.year or entry.year
    film.tmdb_id = film.tmdb_id or entry.tmdb_id
    film.watched |= entry.watched
    if entry.note and not film.note:
        film.remark(entry.note, entry.detail)
    for day, rewatch in more.viewings.items():
        said.viewings[day] = rewatch or said.viewings.get(day, False)
    said.marks = more.marks | said.marks
    said.reviews += more.reviews
    if not more.score:
        return
    if said.score:
        old, new = (not film.from_diary, said.score.time), (not entry.from_diary, more.score.time)
        if new < old:
            return
        if new == old and said.score != more.score and not film.note:
            film.remark(Note.REPEATED)
    said.score, film.from_diary = more.score, entry.from_diary
    film.file, film.line = entry.file, entry.line
