"""Telling films from series, episodes and games, by a type column or by the title alone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from movierec.imports.formats.entries import Note
from movierec.movies.titles import fold

# IMDb spells types in the member's language, so these are word stems from each of its languages.
# Films for television are films.
OTHER = re.compile(
    fold(
        "seri|episod|folge|season|podcast|game|videospiel|jeu|gioco|juego|jogo|music|musik|clip"
        "|^(tv ?)?show$|^tv$|^anime$|manga|book|comic|सीरी|एपिसोड|पॉडकास्ट|गेम|म्यूज़िक"
    )
)
FILM = re.compile(
    fold(
        "movie|film|feature|pelicula|documenta|short|court|corto|curta|kurz|video|special|spezial"
        "|फ़िल्म|शॉर्ट|वीडियो|स्पेशल"
    )
)
# Netflix names an episode "Show: Season 1: Name", in the account's language.
SEASON = re.compile(
    r"\b(season|series|miniseries|part|volume|collection|book|chapter|staffel|teil|saison|partie"
    r"|temporada|parte|stagione|miniserie|seizoen|mùa|phần|loạt phim)\b",
    re.I,
)
NUMBERED_EPISODE = re.compile(r"(episode|épisode|episodio|episódio|folge|tập) \d+", re.I)


def is_type_column(cells: Sequence[str]) -> bool:
    """Whether a column that is called just "Type" tells films from series. It may hold genres."""
    known = sum(bool(OTHER.search(name) or FILM.search(name)) for name in map(fold, cells))
    return known > len(cells) / 2


def names_a_season(title: str) -> bool:
    _show, *rest = title.split(": ")
    return any(map(SEASON.search, rest[:-1])) or any(map(NUMBERED_EPISODE.fullmatch, rest))


def episodes(titles: Iterable[str]) -> set[str]:
    """Those of Netflix's titles that look like an episode's.

    Films have colons and parts too, so one that the catalogue has is still imported.
    """
    parts = {title: title.split(": ") for title in titles}
    shows = Counter(show for show, *rest in parts.values() if rest)
    return {
        title
        for title, (show, *rest) in parts.items()
        if names_a_season(title) or len(rest) > 1 or (rest and shows[show] > 2)
    }


def notes_by_type(types: Iterable[str]) -> dict[str, Note]:
    """The note for each of a file's types that is not known to mean a film.

    In a language that we don't know, the commonest type is taken to be the word for "film".
    """
    counts = Counter(filter(None, types))
    notes = {}
    for name in counts:
        if OTHER.search(fold(name)):
            notes[name] = Note.NOT_A_FILM
        elif not FILM.search(fold(name)):
            notes[name] = Note.UNKNOWN_TYPE
    unknown = [name for name, _ in counts.most_common() if notes.get(name) == Note.UNKNOWN_TYPE]
    if unknown and len(notes) == len(counts) and counts[unknown[0]] > counts.total() / 2:
        del notes[unknown[0]]
    return notes
