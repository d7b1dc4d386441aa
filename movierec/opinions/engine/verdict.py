"""From a whole text to its author's verdict: a ridge regression, learned from reviews with stars.

The sentence classifiers know formal reviews. This step adds how people write in their diaries.
"""

from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from movierec.opinions.engine.features import Features, with_intercept
from movierec.opinions.engine.svm import Matrix
from movierec.opinions.engine.vocabulary import EncodedSentences, Floats, Ints

BUILT_IN = Path(__file__).with_name("verdict.npz")

RIDGE = 3.0
# Stars from the first to the second run from a complaint to praise. Past them, nothing changes.
STARS_RANGE = (2.5, 4.0)
# A verdict of 0 is that of a usual review, which is favourable. Only one past these gets a tone.
SURE_PRAISE, SURE_COMPLAINT = 0.15, -0.6
# "Not bad at all" and "can't recommend it enough" are praise. Sums of word scores miss that, and
# in a text this short nothing else puts them right.
SHORT_TOKENS = 12


def regressors(features: Features, texts: EncodedSentences, leaning: Floats) -> Matrix:
    """texts × regressors, from each text as one run of tokens and its sentences' summed leaning."""
    return with_intercept(
        np.c_[3 * np.tanh(leaning), leaning],
        features.lexicon_scores(texts) / 2,
        features.tfidf(texts),
    )


def fit_verdict(rows: sparse.csr_array, stars: Floats, authors: Ints) -> Floats:
    """Each review is compared with its author's others, so that the words of a harsh author
    aren't taken for harsh words."""
    target = np.interp(stars, STARS_RANGE, (-1, 1))
    target -= (np.bincount(authors, target) / np.bincount(authors).clip(min=1))[authors]
    return lsqr(rows, target, damp=RIDGE**0.5)[0].astype(np.float32)


def tones(features: Features, texts: EncodedSentences, verdicts: Floats) -> list[str]:
    negated = texts.matrix(texts.words) @ np.pad(
        features.negates, (0, texts.n_terms - len(features.negates))
    )
    doubtful = (negated > 0) & (texts.lengths <= SHORT_TOKENS)
    sure = [verdicts >= SURE_PRAISE, verdicts <= SURE_COMPLAINT]
    return np.where(doubtful, "", np.select(sure, ["positive", "negative"], "")).tolist()
