"""What is stored for search to read."""

from collections.abc import Iterable

from movierec.movies.titles import ENGLISH_ARTICLES, NUMERALS, words

LONGEST_WORD = 30
# Too common to look a name up by.
STOP_WORDS = frozenset([*ENGLISH_ARTICLES, "and", "of", "in", "to", "le", "la", "les", "el", "il"])


def search_words(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in words(text)]


def search_text(names: Iterable[str]) -> str:
    """The names' words, each between spaces, and a bar between names: " seven | se7en "."""
    spelled = []
    for name in names:
        found = search_words(name)
        found += [NUMERALS[word] for word in found if word in NUMERALS]
        spelled.append(f" {' '.join(found)} ")
    return "|".join(spelled)


def indexed_words(text: str) -> set[str]:
    return set(text.split()) - STOP_WORDS - {"|"}
