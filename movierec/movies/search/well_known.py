"""The well-known film that a search may be meant for, however it is spelled."""

import re
from functools import lru_cache

from rapidfuzz import fuzz, process

from movierec.movies.indexing import search_words
from movierec.movies.models import MovieQuerySet
from movierec.movies.search.candidates import SearchHit
from movierec.movies.titles import ENGLISH_ARTICLES, NUMERALS

WELL_KNOWN = 2000  # films
LEAST_RATIO = 84  # of 100
SHORTEST = 4  # letters

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve thirteen"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBERS = NUMERALS | {
    word: str(number)
    for names in (_CARDINALS, _ORDINALS)
    for number, word in enumerate(names.split(), 1)
}


def well_known_match(text: str, movies: MovieQuerySet) -> SearchHit | None:
    if len(wanted := sound_of(text)) < SHORTEST:
        return None
    best_known = movies.order_by("-popularity", "id")[:WELL_KNOWN]
    titles = dict(best_known.values_list("pk", "title"))
    sounds = {pk: sound_of(title) for pk, title in titles.items()}
    if not (
        found := process.extractOne(wanted, sounds, scorer=fuzz.ratio, score_cutoff=LEAST_RATIO)
    ):
        return None
    row = movies.filter(pk=found[2]).values_list("id", "search_text", "popularity", "year").first()
    return row and SearchHit(*row)


@lru_cache(maxsize=2 * WELL_KNOWN)
def sound_of(title: str) -> str:
    """The same for "Ocean's Eleven" and "oceans 11", or for "Barbie" and "barby"."""
    words = [word for word in search_words(title) if word not in ENGLISH_ARTICLES]
    text = "".join(_NUMBERS.get(word, re.sub(r"(?<=\d)(st|nd|rd|th)$", "", word)) for word in words)
    return re.sub(r"(\D)\1", r"\1", re.sub("ie|y", "i", text))
