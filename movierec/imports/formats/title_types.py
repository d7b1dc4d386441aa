"""IMDb's "Title Type", which is spelled in the language of whoever exported the file."""

import re
from collections import Counter
from collections.abc import Iterable

from movierec.imports.formats.entries import Note
from movierec.movies.titles import fold

# Word stems from the languages that IMDb comes in. Films for television are films.
OTHER = re.compile(
    fold(
        "seri|episod|folge|season|podcast|game|videospiel|jeu|gioco|juego|jogo|music|musik|clip"
        "|^(tv ?)?show$|^tv$|सीरी|एपिसोड|पॉडकास्ट|गेम|म्यूज़िक"
    )
)
FILM = re.compile(
    fold(
        "movie|film|feature|pelicula|documenta|short|court|corto|curta|kurz|video|special|spezial"
        "|फ़िल्म|शॉर्ट|वीडियो|स्पेशल"
    )
)


def doubts_by_type(types: Iterable[str]) -> dict[str, Note]:
    """The note for each of a file's types that is not known to mean a film.

    In a language that we don't know, the commonest type is taken to be the word for "film".
    """
    counts = Counter(filter(None, types))
    doubts = {}
    for name in counts:
        if OTHER.search(fold(name)):
            doubts[name] = Note.NOT_A_FILM
        elif not FILM.search(fold(name)):
            doubts[name] = Note.UNKNOWN_TYPE
    unknown = [name for name, _ in counts.most_common() if doubts.get(name) == Note.UNKNOWN_TYPE]
    if unknown and len(doubts) == len(counts) and counts[unknown[0]] > counts.total() / 2:
        del doubts[unknown[0]]
    return doubts
