"""Finding the films and people that a question names.

Nearly any word is some film's title. So a phrase needs evidence: fame, length, capitals, quotation
marks, a year after it, or "like" before it.
"""

import math
from collections.abc import Iterator

from filtering.asking.index import AskIndex
from filtering.asking.phrases import EXAMPLE_CUES, FIXED_PHRASES
from filtering.asking.question import Question
from filtering.asking.terms import name_key
from filtering.asking.vocabulary import STOP_WORDS
from movierec.movies.titles import ENGLISH_ARTICLES, NUMERALS

LONGEST_TITLE, LONGEST_NAME = 9, 4  # tokens
# Points, added to the logarithm of a film's votes.
ENOUGH = 6.9
CUED, QUOTED, DATED, CAPITALS, EACH_WORD, EACH_SMALL_WORD = 1.5, 1.8, 3, 1.2, 1.1, 0.4
IN_A_SHORT_REQUEST = 1.5
COMMON_WORD = -1.8
FEWEST_VOTES = 1000  # as assumed where a catalogue has none

_QUOTES = set('"“”*')
_SENTENCE_ENDS = set(".!?")
_BETWEEN_TITLES = {",", "and", "or", "va", "hoac", ")", *_QUOTES}


def find_films(question: Question, index: AskIndex) -> None:
    tokens, short, after_film = question.tokens, question.is_short, -2
    phrases = {span: _title_key(question, span) for span in _spans(question, LONGEST_TITLE)}
    known = index.look_up("title", list(phrases.values()))
    fame = _fame_offset(index)
    for span, key in phrases.items():
        if key not in known or not question.taken.isdisjoint(span):
            continue
        after = [token.plain for token in tokens[span.stop : span.stop + 3]]
        year = next((int(word) for word in after if len(word) == 4 and word.isdecimal()), 0)
        dated = [film for film in known[key] if year and abs(index.years[film] - year) <= 1]
        film = (dated or known[key])[0]
        between = [token.plain for token in tokens[max(after_film, 0) : span.start]]
        listed = after_film >= 0 and all(w in _BETWEEN_TITLES or w.isdecimal() for w in between)
        cued = listed or _follows_cue(question, span)
        points = math.log10(index.popularity[film] + FEWEST_VOTES) + fame
        points += _evidence(question, span) + CUED * cued + DATED * bool(dated)
        if points + IN_A_SHORT_REQUEST * (short and cued) >= ENOUGH:
            ends = [n for n, word in enumerate(after, span.stop + 1) if dated and word == str(year)]
            question.add("film", film, range(span.start, max(ends, default=span.stop)))
            after_film = span.stop


def find_people(question: Question, index: AskIndex) -> None:
    """Studios and series too."""
    tokens = question.tokens
    phrases = {
        span: name_key(tokens[n].plain for n in span if tokens[n].is_word)
        for span in _spans(question, LONGEST_NAME)
        if tokens[span[-1]].plain not in STOP_WORDS and len(tokens[span[0]].plain) > 1
    }
    known, surnames = (index.look_up(of, list(phrases.values())) for of in ("name", "surname"))
    for span, key in phrases.items():
        if key not in known or not question.taken.isdisjoint(span):
            continue
        features = known[key]
        if tokens[span.start].plain in STOP_WORDS and not _in_capitals(question, span[:1]):
            continue
        if len(span) == 1 or key in surnames:
            said = [tokens[n].plain for n in span if tokens[n].is_word]
            features = _one_person(index, features)
            # Wood and King are people, but far more often just words. So is "old man".
            rarest = min(len(index.films_saying(word)) for word in said)
            rare = rarest <= 3 * len(index.films_with(features))
            plausible = question.is_short or _in_capitals(question, span)
            if " ".join(said) in FIXED_PHRASES or not (rare and plausible):
                continue
        question.add("name", features, span)


def _one_person(index: AskIndex, features: list[int]) -> list[int]:
    """Of those who share a surname, the best known, in each role on their own films."""
    theirs = set(index.films_with(features[:1]).tolist())
    films = {each: index.films_with([each]).tolist() for each in features[:8]}
    return [each for each, own in films.items() if 2 * len(theirs.intersection(own)) > len(own)]


def _spans(question: Question, longest: int) -> Iterator[range]:
    """Runs of tokens that start and end with a word. Of those at one place, the longest first."""
    tokens = question.tokens
    for start, token in enumerate(tokens):
        stops = range(min(start + longest, len(tokens)), start, -1) if token.is_word else ()
        yield from (range(start, stop) for stop in stops if tokens[stop - 1].is_word)


def _title_key(question: Question, span: range) -> int:
    first, *rest = (t.plain for t in question.tokens[span.start : span.stop] if t.is_word)
    start = [] if rest and first in ENGLISH_ARTICLES else [first]
    return name_key([*start, *(NUMERALS.get(word, word) for word in rest)])


def _evidence(question: Question, span: range) -> float:
    tokens = question.tokens
    plain = [tokens[n].plain for n in span if tokens[n].is_word]
    content = sum(word not in STOP_WORDS for word in plain)
    points = EACH_WORD * min(max(content - 1, 0), 3)
    points += EACH_SMALL_WORD * min(len(plain) - max(content, 1), 3) * (len(plain) > 2)
    quoted = span.start and tokens[span.start - 1].plain in _QUOTES
    points += QUOTED * bool(quoted and span.stop < len(tokens) and not tokens[span.stop].is_word)
    capitals = _in_capitals(question, span)
    if not content or " ".join(plain) in FIXED_PHRASES or "".join(plain).isdecimal():
        points += COMMON_WORD * (1 if capitals and content == 0 else 2)
    if plain[0] in ("a", "an") and not tokens[span.start].text.istitle():
        points += COMMON_WORD
    return points + CAPITALS * capitals


def _in_capitals(question: Question, span: range) -> bool:
    """A capital at the start of a sentence shows nothing, unless the sentence is only a name."""
    tokens = question.tokens
    first = not span.start or tokens[span.start - 1].plain in _SENTENCE_ENDS
    if first and len(span) == 1 and span.stop < len(tokens) and tokens[span.stop].is_word:
        return False
    words = [token for token in tokens[span.start : span.stop] if token.is_word]
    main = [token for token in words if token.plain not in STOP_WORDS] or words
    return all(not token.text[0].islower() and token.text != "I" for token in main)


def _follows_cue(question: Question, span: range) -> bool:
    before = [t.plain for t in question.tokens[max(span.start - 4, 0) : span.start] if t.is_word]
    return not EXAMPLE_CUES.isdisjoint([*before[-1:], " ".join(before[-2:])])


def _fame_offset(index: AskIndex) -> float:
    """The points assume that the best-known film has a million votes. A small catalogue's don't."""
    return max(6 - math.log10(index.popularity.max(initial=0) + FEWEST_VOTES), 0)
