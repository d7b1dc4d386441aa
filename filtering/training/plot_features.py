"""The words and set phrases of plots, as features.

They have no rows in the database. Each one's id is its hash, made negative to be no stored id.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from movierec.movies.facts import is_plot_word, plot_words
from movierec.movies.titles import words

LOWEST_WORD_ID = -(2**32)  # The ids of phrases are below it.
# A pair of words is a phrase, such as "time loop", if it is in this share of the plots that have
# the rarer word.
LEAST_SHARE = 0.2
FEWEST_FILMS, MOST_FILMS = 3, 60  # A commoner one, such as "years later", says little.


def word_ids(plot: str) -> list[int]:
    return list({-1 - zlib.crc32(word.encode()) for word in plot_words(plot)})


def phrase_ids(plots: Sequence[str]) -> list[list[int]]:
    """For each plot of a whole catalogue."""
    texts = [words(plot) for plot in plots]
    singles = Counter(chain.from_iterable(map(set, texts)))
    telling = {word for word, n in singles.items() if n >= FEWEST_FILMS and is_plot_word(word)}
    pairs = [{(a, b) for a, b in pairwise(t) if a in telling and b in telling} for t in texts]
    ids = {
        (a, b): LOWEST_WORD_ID - 1 - zlib.crc32(f"{a} {b}".encode())
        for (a, b), n in Counter(chain.from_iterable(pairs)).items()
        if FEWEST_FILMS <= n <= MOST_FILMS and n >= LEAST_SHARE * min(singles[a], singles[b])
    }
    return [list({ids[pair] for pair in own & ids.keys()}) for own in pairs]
