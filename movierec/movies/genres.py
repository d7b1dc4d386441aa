"""One spelling for each genre, whatever the source. Knows no Django."""

import re
from functools import lru_cache

from movierec.core.files.errors import gettext_noop
from movierec.movies.titles import words

# Each genre, with its other spellings.
GENRES = {
    gettext_noop("Action"): [],
    gettext_noop("Adventure"): [],
    gettext_noop("Animation"): ["animated", "anime"],
    gettext_noop("Biography"): ["biographical", "biopic"],
    gettext_noop("Children"): ["childrens", "kids", "family"],
    gettext_noop("Comedy"): [],
    gettext_noop("Crime"): [],
    gettext_noop("Documentary"): [],
    gettext_noop("Drama"): [],
    gettext_noop("Fantasy"): [],
    gettext_noop("Film-Noir"): ["noir"],
    gettext_noop("History"): ["historical"],
    gettext_noop("Horror"): [],
    gettext_noop("Music"): [],
    gettext_noop("Musical"): [],
    gettext_noop("Mystery"): [],
    gettext_noop("Romance"): ["romantic"],
    gettext_noop("Sci-Fi"): ["science fiction", "scifi"],
    gettext_noop("Sport"): ["sports"],
    gettext_noop("Thriller"): [],
    gettext_noop("War"): [],
    gettext_noop("Western"): [],
    "IMAX": [],
}
_SPELLINGS = {
    " ".join(words(spelling)): genre
    for genre, others in GENRES.items()
    for spelling in [genre, *others]
}
# The words that make a kind of film belong to a genre, wherever they stand in its name.
_KINDS = {
    spelling: genre
    for spelling, genre in _SPELLINGS.items()
    if spelling not in ("family", "children", "kids", "history", "music")
} | {
    kind: genre
    for genre, kinds in {
        "Action": "martial arts|superhero|kung fu|wuxia",
        "Adventure": "swashbuckler|pirate",
        "Comedy": "parody|slapstick|satirical|screwball|tragicomedy|mockumentary",
        "Crime": "gangster|heist|mafia|yakuza",
        "Drama": "melodrama|tragicomedy|docudrama",
        "Horror": "slasher|splatter|zombie|giallo",
        "Mystery": "detective|whodunit",
        "Sci-Fi": "cyberpunk|space opera|dystopian",
        "Thriller": "spy|suspense",
    }.items()
    for kind in kinds.split("|")
}
_NOT_THE_KIND = r"\b(based on|about|with|for|set in)\b.*|\b(live action|film|movie|feature)\b"
_NO_GENRE = {"", "unknown", "no genres listed"}


@lru_cache(maxsize=1024)
def genre_name(text: str) -> str:
    """Our spelling. A genre that we don't know keeps its own, and "unknown" gives ""."""
    spelling = " ".join(words(text))
    if spelling in _NO_GENRE:
        return ""
    return _SPELLINGS.get(spelling) or text[0].upper() + text[1:]


def genres_within(label: str) -> list[str]:
    """The genres of a kind of film: "romantic comedy film" is Comedy and Romance.

    A word that only describes the kind is no genre, so "family drama" is just Drama.
    """
    text = re.sub(_NOT_THE_KIND, "", " ".join(words(label)))
    text = " ".join(text.split())
    if text in _SPELLINGS:
        return [_SPELLINGS[text]]
    found = {genre for kind, genre in _KINDS.items() if f" {kind} " in f" {text} "}
    return sorted(found)
