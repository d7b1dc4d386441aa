"""The words and word pairs that the classifiers know, and sentences in terms of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from movierec.opinions.engine.text import END, tokenize

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]

END_ID, UNKNOWN_ID = 0, 1


@dataclass(frozen=True)
class EncodedSentences:
    """Some sentences, as parallel arrays with an entry for each token."""

    words: Ints  # the term id of the token
    pairs: Ints  # the term id of the token with the one before it, or UNKNOWN_ID
    indptr: Ints  # (sentences + 1,): where each sentence starts. Each ends with END_ID.
    n_terms: int

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.indptr)

    def matrix(self, terms: Ints, values: Floats | None = None) -> sparse.csr_array:
        """sentences × terms. Times a table of scores, it sums them over each sentence."""
        data = np.ones(len(terms), dtype=np.float32) if values is None else values
        return sparse.csr_array((data, terms, self.indptr), shape=(len(self.lengths), self.n_terms))

    def presence(self) -> sparse.csr_array:
        """sentences × terms, with a one for each known word or pair that a sentence has."""
        terms = np.column_stack([self.words, self.pairs]).ravel()
        found = sparse.csr_array(
            (terms > UNKNOWN_ID, terms, 2 * self.indptr), shape=(len(self.lengths), self.n_terms)
        )
        found.sum_duplicates()
        return found.astype(np.float32)


class Vocabulary:
    """Gives each term an id: the words first, and then the pairs."""

    def __init__(self, words: Sequence[str], pairs: Ints) -> None:
        self.words = words
        self.pairs = pairs  # ascending, each as first id × len(words) + second id
        self.ids = {word: at for at, word in enumerate(words)}

    def __len__(self) -> int:
        return len(self.words) + len(self.pairs)

    @classmethod
    def of(
        cls, texts: Sequence[str], extra: Iterable[str], min_word_count: int, min_pair_count: int
    ) -> Vocabulary:
        counts = Counter(tokenize(texts))
        frequent = {word for word, count in counts.items() if count >= min_word_count}
        words = [END, "", *sorted(frequent.union(extra) - {END})]
        keys = cls(words, np.zeros(1, dtype=np.int64))._read(texts)[1]
        pairs, pair_counts = np.unique(keys, return_counts=True)
        return cls(words, pairs[pair_counts >= min_pair_count])

    def encode(self, sentences: Sequence[str]) -> EncodedSentences:
        words, keys = self._read(sentences)
        found = np.searchsorted(self.pairs, keys).clip(max=len(self.pairs) - 1)
        pairs = np.where(self.pairs[found] == keys, len(self.words) + found, UNKNOWN_ID)
        indptr = np.concatenate([[0], np.flatnonzero(words == END_ID) + 1])
        return EncodedSentences(words, pairs, indptr, len(self))

    def _read(self, sentences: Sequence[str]) -> tuple[Ints, Ints]:
        tokens = tokenize(sentences)
        words = np.fromiter(map(self.ids.get, tokens, repeat(UNKNOWN_ID)), np.int64, len(tokens))
        return words, np.roll(words, 1) * len(self.words) + words
