"""Sentences as feature matrices, and the views that co-training puts them in."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from movierec.opinions.engine.lexicon import Lexicon
from movierec.opinions.engine.svm import Matrix
from movierec.opinions.engine.vocabulary import EncodedSentences, Floats

Encode = Callable[[Sequence[str]], Floats]
Views = dict[str, Matrix]

NEGATIONS = ("not", "no", "never", "nothing", "neither", "nor", "without", "hardly", "barely")
NEGATION_REACH = 4  # tokens


class Features:
    """The thesis's three feature sets, each sentences × features."""

    def __init__(self, lexicon: Lexicon, encode: Encode | None = None) -> None:
        self.lexicon, self.encode = lexicon, encode
        # Positive and negative scores are summed apart, so that mixed feelings aren't none.
        scores = np.hstack([lexicon.polarity, lexicon.subjectivity])
        self.scores = np.hstack([scores.clip(min=0), scores.clip(max=0)])
        self.term_weights = np.sqrt(lexicon.idf.clip(min=0))
        ids = lexicon.vocabulary.ids
        self.negates = np.zeros(len(ids), dtype=bool)
        self.negates[[ids[word] for word in NEGATIONS if word in ids]] = True

    def tfidf(self, tokens: EncodedSentences) -> sparse.csr_array:
        """Words and word pairs, weighted by the root of their IDF, in rows of length 1."""
        matrix = tokens.presence()
        matrix.data *= self.term_weights[matrix.indices]
        lengths = np.sqrt(matrix.power(2).sum(axis=1)).clip(min=1e-6)
        matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
        return matrix

    def lexicon_scores(self, tokens: EncodedSentences) -> Floats:
        """The lexicon's scores, summed over the words, the pairs and the negated words."""
        at = np.arange(len(tokens.words))
        negation = np.maximum.accumulate(np.where(self.negates[tokens.words], at, -1))
        starts = np.repeat(tokens.indptr[:-1], tokens.lengths)
        negated = (negation >= starts) & (negation < at) & (at - negation <= NEGATION_REACH)
        counts = [
            tokens.matrix(tokens.words),
            tokens.matrix(tokens.pairs),
            tokens.matrix(tokens.words, negated.astype(np.float32)),
        ]
        return np.hstack([each @ self.scores for each in counts]) / _root_lengths(tokens)

    def parts_of_speech(self, tokens: EncodedSentences) -> Floats:
        shape = len(tokens.lengths), int(self.lexicon.tags.max()) + 1
        ones = np.ones(len(tokens.words), dtype=np.float32)
        counts = sparse.csr_array((ones, self.lexicon.tags[tokens.words], tokens.indptr), shape)
        return counts.toarray() / 2 / _root_lengths(tokens)

    def views(self, sentences: Sequence[str], tokens: EncodedSentences | None = None) -> Views:
        """The words are one view, and what is known about them is the other."""
        tokens = tokens or self.lexicon.vocabulary.encode(sentences)
        known = [self.lexicon_scores(tokens), self.parts_of_speech(tokens)]
        views = {
            "words": with_intercept(self.tfidf(tokens)),
            "lexicon": with_intercept(*known, _root_lengths(tokens) / 5),
        }
        if self.encode:
            views["encoder"] = with_intercept(self.encode(sentences))
        return views


def with_intercept(*parts: Matrix) -> Matrix:
    """The parts side by side, and then a column of ones."""
    columns = [*parts, np.ones((parts[0].shape[0], 1), dtype=np.float32)]
    if any(map(sparse.issparse, parts)):
        return sparse.hstack([sparse.csr_array(part) for part in columns], format="csr")
    return np.hstack(columns)


def rows_of(views: Views, rows: np.ndarray) -> Views:
    return {name: matrix[rows] for name, matrix in views.items()}


def _root_lengths(tokens: EncodedSentences) -> Floats:
    return np.sqrt(tokens.lengths.clip(min=1), dtype=np.float32)[:, None]
