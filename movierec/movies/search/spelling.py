"""What a mistyped word may have been meant as."""

import math
import string
from itertools import combinations, groupby

from rapidfuzz.distance import OSA

from movierec.movies.search.candidates import Films, Term

MOST_RESPELLED = 4  # words of a query
MOST_SPELLINGS = 6  # for a word


def slips(word: str) -> set[str]:
    """The word with one letter left out, swapped with the next, changed or put in."""
    letters = set(string.ascii_lowercase + word)
    found = set()
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        found |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        found |= {before + letter + rest for letter in letters for rest in (after, after[1:])}
    return found


def doublings(word: str) -> set[str]:
    """The word with up to two other letters doubled: "appolo" gives "apollo"."""
    letters = [letter for letter, _run in groupby(word)]
    return {
        "".join(letter * (1 + (at in doubled)) for at, letter in enumerate(letters))
        for count in range(3)
        for doubled in combinations(range(len(letters)), count)
    }


_SMALL_SLIPS = {"teh", "hte", "th", "tje", "thw", "adn", "nad", "fo"}


def respell(films: Films, words: list[str]) -> list[Term]:
    """Each word with the known ones that it may be a slip for. Empty if there is no such word."""
    telling = [word for word in words if word not in _SMALL_SLIPS] or words
    doubtful = sorted({word for word in telling if len(word) > 2}, key=lambda w: (-len(w), w))
    near = {word: _near_words(films, word) for word in doubtful[:MOST_RESPELLED]}
    if telling == words and not any(near.values()):
        return []
    return [(word, *near.get(word, ())) for word in telling]


def _near_words(films: Films, word: str) -> list[str]:
    """Known words one slip away, or two for a long word, and those that it may be the start of."""
    allowed = 2 if len(word) >= 7 else 1
    distances: dict[str, float] = {}
    doubled = doublings(word) - {word}
    stem = word[: max(3, min(len(word) - 2, 4))]
    for other in films.known_words(slips(word) | doubled, stem):
        distances[other] = 1 if other in doubled else OSA.distance(word, other)
        if len(word) >= 5:
            begun = min(OSA.distance(word, other[: len(word) + more]) for more in (0, 1))
            distances[other] = min(distances[other], begun + allowed - 1 if begun else math.inf)
    close = [other for other in distances if 0 < distances[other] <= allowed]

    def likeliest_first(other: str) -> tuple[float, ...]:
        # A slip seldom brings in a letter that the word doesn't have, and seldom starts it.
        return (
            distances[other],
            OSA.distance(word, other),
            len(set(word) - set(other)),
            other[0] != word[0],
        )

    return sorted(sorted(close), key=likeliest_first)[:MOST_SPELLINGS]
