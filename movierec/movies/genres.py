"""One spelling for each genre, whatever the source. Knows no Django."""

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
_NO_GENRE = {"", "unknown", "no genres listed"}


@lru_cache(maxsize=1024)
def genre_name(text: str) -> str:
    """Our spelling. A genre that we don't know keeps its own, and "unknown" gives ""."""
    spelling = " ".join(words(text))
    if spelling in _NO_GENRE:
        return ""
    return _SPELLINGS.get(spelling) or text[0].upper() + text[1:]


def genres_within(phrase: str) -> list[str]:
    """The genres that a phrase names: "romantic comedy film" is Comedy and Romance."""
    padded = f" {' '.join(words(phrase))} "
    return sorted({genre for spelling, genre in _SPELLINGS.items() if f" {spelling} " in padded})
