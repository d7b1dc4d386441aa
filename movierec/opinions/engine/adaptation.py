"""Adapting the built-in model to the way that one site's members write."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from movierec.core.metrics import auc
from movierec.opinions.engine.cotraining import (
    POLARITY,
    SUBJECTIVITY,
    UNLABELLED,
    Weights,
    co_train,
    stacked,
)
from movierec.opinions.engine.features import Views, rows_of
from movierec.opinions.engine.model import OpinionModel
from movierec.opinions.engine.vocabulary import Floats, Mask

FAVOURABLE_STARS, UNFAVOURABLE_STARS = 4, 2.5
HELD_OUT_EVERY = 3  # members
FEWEST_OF_A_KIND = 10  # favourable or unfavourable comments, on either side of the split
# Stars label a whole comment, and many of its sentences lean the other way.
WEAK_LABEL_TRUST = 0.2


class AuthoredText(NamedTuple):
    author: int
    text: str
    stars: float | None


class Adapted(NamedTuple):
    model: OpinionModel
    auc_before: float  # both on the held-out members' comments
    auc_after: float


def adapt(
    model: OpinionModel, reviews: Sequence[AuthoredText], plots: Sequence[str]
) -> Adapted | None:
    """None when too few comments come with stars to learn from some and test on others."""
    authors = sorted({review.author for review in reviews if review.stars is not None})
    held_out = set(authors[HELD_OUT_EVERY // 2 :: HELD_OUT_EVERY])
    learning = [review for review in reviews if review.author not in held_out]
    testing = [review for review in reviews if review.author in held_out and _verdict(review)]
    for part in (learning, testing):
        verdicts = [_verdict(review) for review in part]
        if min(verdicts.count(1), verdicts.count(-1)) < FEWEST_OF_A_KIND:
            return None

    sentences = model.split([review.text for review in learning])
    english = sentences.english[sentences.source]
    subjective = english & (model.subjectivity(sentences) > 0)
    signs = np.array([_verdict(review) for review in learning])[sentences.source]
    weights = {
        SUBJECTIVITY.name: _subjectivity(
            model, rows_of(sentences.views, english), (subjective & (signs != 0))[english], plots
        ),
        POLARITY.name: _polarity(model, rows_of(sentences.views, subjective), signs[subjective]),
    }
    # The lexicon's few weights apply to every word, so a few odd usages could turn them all over.
    for task, views in weights.items():
        views["lexicon"] = model.weights[task]["lexicon"]
    adapted = replace(model, weights=weights)

    test = model.split([review.text for review in testing])
    favourable = np.array([_verdict(review) > 0 for review in testing])
    before, after = (
        auc(np.array([opinion.score for opinion in each.judge(test)]), favourable)
        for each in (model, adapted)
    )
    return Adapted(adapted, before, after)


def _verdict(review: AuthoredText) -> int:
    if review.stars is None:
        return 0
    return (review.stars >= FAVOURABLE_STARS) - (review.stars <= UNFAVOURABLE_STARS)


def _subjectivity(
    model: OpinionModel, comments: Views, subjective: Mask, plots: Sequence[str]
) -> Weights:
    """Plots are objective. As many are used as there are opinions, to keep the classes even."""
    prior = model.weights[SUBJECTIVITY.name]
    sentences = model.split(plots[: subjective.sum()])
    objective = np.flatnonzero(sentences.english[sentences.source])[: subjective.sum()]
    if not len(objective):
        return prior
    views = stacked(comments, rows_of(sentences.views, objective))
    labels = np.r_[np.where(subjective, 1, UNLABELLED), np.zeros(len(objective), dtype=int)]
    return co_train(SUBJECTIVITY, views, labels, prior=prior, trust=WEAK_LABEL_TRUST)


def _polarity(model: OpinionModel, opinions: Views, signs: Floats) -> Weights:
    prior = model.weights[POLARITY.name]
    # People mostly review what they liked. Uneven classes would make everything read as praise.
    trust = np.full(len(signs), WEAK_LABEL_TRUST)
    counts = {sign: int(np.sum(signs == sign)) for sign in (-1, 1)}
    for sign, count in counts.items():
        trust[signs == sign] *= min(counts.values()) / max(1, count)
    labels = np.where(signs == 0, UNLABELLED, signs + 1).astype(int)
    weights = co_train(POLARITY, opinions, labels, prior=prior, trust=trust)
    # Stars give no example of a neutral sentence, so that class stays as it was.
    neutral = POLARITY.classes.index("neutral")
    for view, values in weights.items():
        values[:, neutral] = prior[view][:, neutral]
    return weights
