"""What is known of each term before any sentence is labelled."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movierec.opinions.engine.vocabulary import Floats, Ints, Vocabulary

Arrays = Mapping[str, NDArray[Any]]
SCORES = ("idf", "polarity", "subjectivity", "english")


@dataclass(frozen=True)
class Lexicon:
    vocabulary: Vocabulary
    idf: Floats  # (terms,)
    # terms × 4: two scores learned from whole reviews, then VADER's and Pattern's.
    polarity: Floats
    # terms × 2: how much more reviews use the term than plots do, and Pattern's score.
    subjectivity: Floats
    english: Floats  # (words,): the log-odds that the word is from an English text
    tags: Ints  # (words,): the word's usual part of speech, or 0

    def to_arrays(self) -> Arrays:
        return {
            "words": np.frombuffer("\n".join(self.vocabulary.words).encode(), dtype=np.uint8),
            "pair_gaps": np.diff(self.vocabulary.pairs, prepend=0).astype(np.uint32),
            "tags": self.tags.astype(np.uint8),
            **{name: getattr(self, name).astype(np.float16) for name in SCORES},
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Lexicon:
        words = arrays["words"].tobytes().decode().split("\n")
        return cls(
            vocabulary=Vocabulary(words, np.cumsum(arrays["pair_gaps"], dtype=np.int64)),
            tags=arrays["tags"],
            **{name: arrays[name].astype(np.float32) for name in SCORES},
        )
