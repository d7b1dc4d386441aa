"""Whether a model scores the films that a member liked above those that they didn't."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.arrays import blocks
from filtering.engine.core.model import Model
from filtering.evaluation.metrics import estimate
from filtering.evaluation.protocols import Measurement
from filtering.evaluation.splits import Split
from movierec.core.metrics import auc
from movierec.ratings.likes import NEUTRAL_STARS


def judge_ordering(model: Model, split: Split) -> Measurement:
    """`auc`: the share of a member's held-out (liked, disliked) pairs put in the right order."""
    held_out = split.held_out
    likes = held_out.where(held_out.stars > NEUTRAL_STARS).counts
    members = np.flatnonzero((likes > 0) & (likes < held_out.counts))
    shares = []
    for rows in blocks(len(members), held_out.n_films):
        scores = model.score(split.train.histories.take(members[rows]))
        stars = held_out.take(members[rows]).matrix().toarray()
        shares += [
            auc(row[given > 0], given[given > 0] > NEUTRAL_STARS)
            for row, given in zip(scores, stars, strict=True)
        ]
    return Measurement({"auc": estimate(shares)}, {"auc": np.array(shares)})
