"""From text to sentences and tokens."""

import re
from collections.abc import Iterable

import sentencex

END = "\x1e"  # The token that closes each sentence when many are read in one pass.

_TOKEN = re.compile(rf"\w+|[:;]-?[()]|<3|[^\w\s'\"`,.\-\ufe0f]|{END}")
# Corpora come tokenised ("wo n't", "-lrb-") and comments don't. Both must give the same tokens.
_SPELLINGS = [("’", "'"), ("n't", " not"), ("cannot", "ca not"), ("-lrb-", "("), ("-rrb-", ")")]


def split_sentences(text: str) -> list[str]:
    """A line break ends a sentence too, since people often leave out the full stop."""
    return [
        sentence
        for line in text.splitlines()
        for part in sentencex.segment("en", line)
        if (sentence := part.strip())
    ]


def tokenize(sentences: Iterable[str]) -> list[str]:
    """The tokens of all the sentences in one list, with END after each sentence."""
    text = "".join(f"{sentence.replace(END, ' ')} {END} " for sentence in sentences).lower()
    for spelling, standard in _SPELLINGS:
        text = text.replace(spelling, standard)
    return _TOKEN.findall(text)
