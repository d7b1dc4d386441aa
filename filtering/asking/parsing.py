"""From a member's words to a `Question`."""

from bisect import bisect_right
from itertools import accumulate

from filtering.asking import names, phrases
from filtering.asking.index import AskIndex
from filtering.asking.limits import Context, find_limits
from filtering.asking.question import Question
from filtering.asking.vocabulary import STOP_WORDS

NEGATION_REACH = 3  # words, not counting small ones
FEWEST_PLOT_WORDS = 3
# In a long text these are nearly always about something else: "a short man", "saw it in 2005".
_LOOSE_WORDS = 2

_CLAUSE_ENDS = {*",.;:!?()", "but", "nhung", "with", "about", "like", "that"}
_BEFORE_A_STORYS_NEGATION = {"with", "has", "have", "had", "can", "does", "who", "could", "will"}
_KEEP_NEGATING = {"like", "that"}  # straight after the negation: "I don't like horror"


def parse(text: str, index: AskIndex, this_year: int) -> Question:
    question = Question.of(text)
    names.find_films(question, index)
    _find_limits(question, index, this_year)
    _find_fixed_phrases(question, shortest=2)
    names.find_people(question, index)
    _find_fixed_phrases(question, shortest=1)
    _find_negations(question)
    question.recalls = _recalls(question)
    for part in question.parts:
        part.hard = _is_hard(question, part.kind, part.negated, part.tokens)
    question.parts.sort(key=lambda part: part.tokens.start)
    return question


def _find_limits(question: Question, index: AskIndex, this_year: int) -> None:
    plain = [token.plain for token in question.tokens]
    starts = [0, *accumulate(len(word) + 1 for word in plain)]
    example = question.wanted("film")[:1]
    context = Context(this_year, *(int(of[example].sum()) for of in (index.runtimes, index.years)))
    for match, limit in find_limits(" ".join(plain), context):
        span = range(bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end()))
        # In a long text, "at the cinema" is mostly where they once saw something.
        is_remark = "cinema_only" in limit and not question.is_short
        if question.taken.isdisjoint(span) and not is_remark:
            question.add("limit", limit, span)


def _find_fixed_phrases(question: Question, shortest: int) -> None:
    lower = [token.lower for token in question.tokens]
    for start in range(len(lower)):
        for stop in range(
            min(start + phrases.LONGEST_PHRASE, len(lower)), start + shortest - 1, -1
        ):
            meanings = phrases.FIXED_PHRASES.get(" ".join(lower[start:stop]), [])
            if not meanings or not question.taken.isdisjoint(range(start, stop)):
                continue
            follows = lower[stop : stop + 2]
            if meanings[0][0] == "country" and follows[:1] and follows[0] in phrases.NOT_FROM_THERE:
                continue
            for kind, value in meanings:
                question.add(kind, value, range(start, stop))


def _find_negations(question: Question) -> None:
    """A negation reaches a few words on, or to the end of its clause."""
    starts = {part.tokens.start for part in question.parts}
    left, at = 0, 0
    for n, token in enumerate(question.tokens):
        if n in question.taken and n not in starts:
            left_alone = n - 1 not in question.negated
        elif (
            n not in question.taken
            and token.lower in phrases.NEGATIONS
            and not _tells_story(question, n)
        ):
            left, at, left_alone = NEGATION_REACH, n, False
        else:
            straight_after = token.plain in _KEEP_NEGATING and n - at <= 2
            left *= straight_after or token.plain not in _CLAUSE_ENDS
            left_alone = left <= 0
            left -= token.plain not in STOP_WORDS and question.tokens[n - 1].plain != "or"
        if not left_alone:
            question.negated.add(n)
    for part in question.parts:
        part.negated = part.kind != "limit" and part.tokens.start in question.negated


def _tells_story(question: Question, negation: int) -> bool:
    """As the "no" does in "a woman wakes up with no memory"."""
    told = sum(n < negation for n in question.telling())
    return told >= 2 and question.tokens[negation - 1].plain in _BEFORE_A_STORYS_NEGATION


def _recalls(question: Question) -> bool:
    """Whether it describes one film's story, and doesn't ask for a kind of film."""
    plain = [token.plain for token in question.tokens if token.is_word]
    asking = len(phrases.REQUEST_CUES.intersection(plain))
    remembering = len(phrases.MEMORY_CUES.intersection(plain))
    if not question.is_short:
        return remembering + len(plain) / 200 > asking + 0.3
    only_a_story = not any(part.kind in ("film", "mood") for part in question.parts)
    return (
        only_a_story
        and not asking
        and "something" not in plain
        and len(question.telling()) >= FEWEST_PLOT_WORDS
        and len(plain) > 3
    )


def _is_hard(question: Question, kind: str, negated: bool, tokens: range) -> bool:
    """Memories are unsure, and a long request is full of remarks, so those filter less."""
    if kind in ("film", "mood"):
        return False
    if question.is_short:
        return kind == "limit" or negated or not question.recalls
    if question.recalls:
        return False
    if kind == "limit":
        return len(tokens) >= _LOOSE_WORDS
    before = [token.plain for token in question.tokens[max(tokens.start - 4, 0) : tokens.start]]
    last = next((w for w in reversed(before) if w in phrases.NEGATIONS or w not in STOP_WORDS), "")
    return negated and last in phrases.NEGATIONS
