"""The vocabulary as tables to look phrases up in."""

from collections import defaultdict
from typing import Any

from filtering.asking import vocabulary
from filtering.asking.question import Kind
from movierec.movies.countries import names_of_country
from movierec.movies.titles import fold


def _spellings(alternatives: str) -> set[str]:
    phrases = set(alternatives.split("|"))
    return phrases | {fold(phrase) for phrase in phrases if " " in phrase}


def _fixed_phrases() -> dict[str, list[tuple[Kind, Any]]]:
    found: dict[str, list[tuple[Kind, Any]]] = defaultdict(list)
    for genre, alternatives in vocabulary.GENRES.items():
        for phrase in _spellings(alternatives):
            found[phrase].append(("genre", genre))
    found[vocabulary.ANIME] = [("genre", "Animation"), ("country", ("Japan",))]
    for codes, alternatives in vocabulary.COUNTRIES.items():
        names = tuple(name for code in codes.split("|") for name in names_of_country(code))
        language, _, others = alternatives.partition("|")
        own = {f"from {fold(name)}" for name in names} if codes.count("|") < 3 else set()
        for phrase in _spellings(others or language) | own:
            found.setdefault(phrase, [("country", names)])
        found.setdefault(language, [("country", names)])
        for phrase in [f"in {language}", f"{language} language", f"{language} speaking"]:
            found.setdefault(phrase, [("language", (language.title(), names))])
        for phrase in _spellings(others):
            if not phrase.isascii():
                spoken = "tiếng " + phrase.removeprefix("phim ").removeprefix("nước ")
                for each in _spellings(spoken):
                    found.setdefault(each, [("language", (language.title(), names))])
    for alternatives, leanings in vocabulary.MOODS.items():
        pairs = [each.rpartition(" ") for each in leanings.split(", ")]
        for phrase in _spellings(alternatives):
            found[phrase].append(("mood", {name: float(weight) for name, _, weight in pairs}))
    return dict(found)


FIXED_PHRASES = _fixed_phrases()
LONGEST_PHRASE = max(phrase.count(" ") for phrase in FIXED_PHRASES) + 1
EXAMPLE_CUES = {fold(phrase) for phrase in vocabulary.EXAMPLE_CUES.split("|")}
NEGATIONS = _spellings(vocabulary.NEGATIONS)
NOT_FROM_THERE = _spellings(vocabulary.NOT_FROM_THERE)
REQUEST_CUES = _spellings(vocabulary.REQUEST_CUES)
MEMORY_CUES = _spellings(vocabulary.MEMORY_CUES)
