"""Run one model on one split."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from filtering.engine.core.data import Ints
from filtering.engine.core.model import Model
from filtering.evaluation import metrics
from filtering.evaluation.metrics import Interval, Values
from filtering.evaluation.splits import Split

CUTOFFS = (10, 20, 50)


@dataclass(frozen=True)
class Measurement:
    """Figures named like `ndcg@10`, `precision@20`, `coverage@10` and `rmse`."""

    figures: dict[str, Interval]
    # The values behind each mean over members. Two models' results on one split list the
    # same members in the same order, so they can be tested in pairs.
    per_member: dict[str, Values]


def run(kind: type[Model], split: Split, cutoffs: Sequence[int] = CUTOFFS) -> Measurement:
    """Tune and fit on the split's training part, then judge lists and stars on the rest."""
    return judge(kind.fit(split.train, kind.tune(split.train)), split, cutoffs)


def judge(model: Model, split: Split, cutoffs: Sequence[int] = CUTOFFS) -> Measurement:
    histories = split.train.histories.take(scored_members(split))
    lists = judge_lists(model.top(histories, max(cutoffs), split.allowed).films, split, cutoffs)
    stars = judge_stars(model, split)
    return Measurement(lists.figures | stars.figures, lists.per_member | stars.per_member)


def scored_members(split: Split) -> Ints:
    """The members with at least one held-out hit."""
    held_out = split.held_out
    return np.unique(held_out.members[held_out.stars >= metrics.HIT_STARS])


def judge_lists(lists: Ints, split: Split, cutoffs: Sequence[int] = CUTOFFS) -> Measurement:
    """`lists` has a row for each of `scored_members(split)`."""
    held_out = split.held_out.take(scored_members(split))
    liked = held_out.where(held_out.stars >= metrics.HIT_STARS)
    all_found = metrics.hits(lists, liked)
    per_member: dict[str, Values] = {}
    figures = {}
    for k in cutoffs:
        found, first = all_found[:, :k], lists[:, :k]
        per_member |= {
            f"ndcg@{k}": metrics.ndcg(found, liked.counts),
            f"precision@{k}": metrics.precision(found),
            f"recall@{k}": metrics.recall(found, liked.counts),
            f"f@{k}": metrics.f_measure(found, liked.counts),
            f"novelty@{k}": metrics.novelty(first, split.train.histories),
            f"diversity@{k}": metrics.diversity(first, split.train.content.features),
        }
        # Coverage is a count over all the lists, not a mean of independent values.
        share = metrics.coverage(first, liked.n_films)
        figures[f"coverage@{k}"] = Interval(share, share, share)
    means = {name: metrics.estimate(values) for name, values in per_member.items()}
    return Measurement(means | figures, per_member)


def judge_stars(model: Model, split: Split) -> Measurement:
    """`mae` and `rmse` over every held-out rating.

    Their `per_member` values are each member's total absolute and total squared error.
    """
    held_out = split.held_out
    predicted = model.predict(split.train.histories, held_out.members, held_out.films).stars
    errors = predicted.astype(np.float64) - held_out.stars
    rated = np.flatnonzero(held_out.counts)
    absolute, squared = (
        np.bincount(held_out.members, values)[rated].astype(np.float64)
        for values in (np.abs(errors), np.square(errors))
    )
    counts = held_out.counts[rated].astype(np.float64)
    figures = {
        "mae": metrics.ratio_estimate(absolute, counts),
        "rmse": metrics.rmse(squared, counts),
    }
    return Measurement(figures, {"mae": absolute, "rmse": squared})
