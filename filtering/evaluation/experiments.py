"""Comparisons of several models: the four protocols, and the thesis's experiments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from filtering.engine.core.data import TrainingData
from filtering.engine.core.memory import NotEnoughMemory, check_memory
from filtering.engine.core.model import Model
from filtering.engine.registry import model_class
from filtering.engine.thesis.fusion import RbmAlone
from filtering.evaluation import protocols, splits
from filtering.evaluation.figures import Figure, Report
from filtering.evaluation.ordering import judge_ordering
from filtering.evaluation.protocols import CUTOFFS, Result
from filtering.evaluation.significance import paired_p_value
from filtering.evaluation.splits import Split

Splitter = Callable[[TrainingData, int], Split]
Judge = Callable[[Model, Split], Result]

GRAPHS_AND_BASELINES = (
    *("graph", "graph-collaborative", "graph-content", "graph-simple"),
    *("user-knn", "item-knn", "tfidf", "popular"),
)


@dataclass(frozen=True)
class Experiment:
    # By the setting that the experiment varies, which is None where it varies nothing.
    splitters: dict[int | None, Splitter]
    models: Sequence[str]  # each of the others is tested against the first
    metrics: Sequence[str]
    judges: Sequence[Judge] = field(default=(protocols.judge,))


def at_cutoffs(*metrics: str) -> list[str]:
    return [f"{metric}@{k}" for k in CUTOFFS for metric in metrics]


def thinned(data: TrainingData, seed: int, percent: int) -> Split:
    """Undated, with a share of the training ratings. A thinner set is part of each fuller one."""
    split = splits.undated(data, seed)
    histories = split.train.histories
    kept = np.random.default_rng([seed, 1]).random(len(histories.films)) < percent / 100
    return replace(split, train=replace(split.train, histories=histories.where(kept)))


EXPERIMENTS = {
    **{
        name: Experiment(
            {None: splitter},
            ["hybrid", "graph", "tfidf" if name == "unrated" else "popular"],
            [
                *at_cutoffs("ndcg", "precision", "recall", "f", "coverage", "novelty", "diversity"),
                *("mae", "rmse"),
            ],
        )
        for name, splitter in splits.PROTOCOLS.items()
    },
    "ranking": Experiment(
        {None: splits.undated},
        [*GRAPHS_AND_BASELINES, "hybrid"],
        at_cutoffs("precision", "recall", "f"),
    ),
    "sparsity": Experiment(
        {percent: partial(thinned, percent=percent) for percent in (10, 25, 50, 75, 100)},
        GRAPHS_AND_BASELINES,
        at_cutoffs("f"),
    ),
    "few-ratings": Experiment(
        {known: partial(splits.newcomer, known=known) for known in (5, 10, 20)},
        ["mcboost", "gentleboost", "user-knn", "item-knn", "popular"],
        ["mae", "auc"],
        [protocols.judge_stars, judge_ordering],
    ),
    "fusion": Experiment(
        {None: splits.undated},
        ["rbm-tfidf", RbmAlone.name, "tfidf", "popular"],
        ["mae", "rmse"],
        [protocols.judge_stars],
    ),
}


def run_experiments(
    data: TrainingData,
    names: Sequence[str],
    *,
    models: Sequence[str] = (),
    max_raters: int,
    seed: int = 0,
    progress: Callable[[str, float], None] = lambda stage, share: None,
) -> Report:
    """`models` replaces each experiment's own. Past `max_raters`, a random sample is used."""
    raters = len(data.histories)
    if raters > max_raters:
        data = splits.sample_members(data, max_raters / raters, seed)
    report = Report(len(data.histories), data.histories.n_films, len(data.histories.films))
    chosen = {
        name: replace(
            EXPERIMENTS[name], models=[*dict.fromkeys(models or EXPERIMENTS[name].models)]
        )
        for name in names
    }
    steps = sum(len(each.splitters) * len(each.models) for each in chosen.values())
    shares = iter(np.arange(steps) / max(steps, 1))
    for name, experiment in chosen.items():
        for setting, splitter in experiment.splitters.items():
            split, results = splitter(data, seed), {}
            for model in experiment.models if len(protocols.scored_members(split)) else ():
                progress(f"{name}: {model}", float(next(shares)))
                try:
                    results[model] = measure(model, split, experiment.judges)
                except NotEnoughMemory as refusal:
                    report.left_out[model] = str(refusal)
            report.figures.extend(compare(name, setting, results))
    return report


def measure(name: str, split: Split, judges: Sequence[Judge]) -> Result:
    kind = RbmAlone if name == RbmAlone.name else model_class(name)
    check_memory(kind, split.train)
    model = kind.fit(split.train, kind.tune(split.train))
    result = Result({}, {})
    for judge in judges:
        part = judge(model, split)
        result.figures.update(part.figures)
        result.per_member.update(part.per_member)
    return result


def compare(experiment: str, setting: int | None, results: dict[str, Result]) -> Iterator[Figure]:
    first = next(iter(results), "")
    for model, result in results.items():
        for metric in EXPERIMENTS[experiment].metrics:
            p_value = np.nan
            if model != first and metric in result.per_member:
                reference = results[first].per_member[metric]
                p_value = paired_p_value(result.per_member[metric], reference)
            value, low, high, p = (
                None if np.isnan(number) else number
                for number in (*result.figures[metric], p_value)
            )
            against = "" if p is None else first
            yield Figure(experiment, setting, model, metric, value, low, high, against, p)
