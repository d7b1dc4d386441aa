"""Comparisons of several models: the protocols, and the thesis's experiments."""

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
from filtering.evaluation import dated, protocols, splits
from filtering.evaluation.figures import EvaluationReport, Figure
from filtering.evaluation.ordering import judge_ordering
from filtering.evaluation.protocols import CUTOFFS, Measurement
from filtering.evaluation.rivals import RIVALS
from filtering.evaluation.significance import paired_p_value
from filtering.evaluation.splits import Split

Splitter = Callable[[TrainingData, int], Split]
Judge = Callable[[Model, Split], Measurement]
Tick = Callable[[], None]  # It reports progress, and raises if the work has been cancelled.
Measurer = Callable[
    [str, Tick], Measurement | None
]  # from a model's name; None if nobody is scored

UNBOUNDED = ("mae", "rmse", "novelty")  # The other metrics are shares.
GRAPHS_AND_BASELINES = (
    *("graph", "graph-collaborative", "graph-content", "graph-simple"),
    *("user-knn", "item-knn", "tfidf", "popular"),
)


@dataclass(frozen=True)
class Comparison:
    # By the setting that the experiment varies, which is None where it varies nothing.
    splitters: dict[int | None, Splitter]
    models: Sequence[str]  # each of the others is tested against the first
    metrics: Sequence[str]
    judges: Sequence[Judge] = field(default=(protocols.judge,))
    rivals: Sequence[str] = ()

    @property
    def settings(self) -> list[int | None]:
        return list(self.splitters)

    def measurer(self, data: TrainingData, setting: int | None, seed: int) -> Measurer:
        split = self.splitters[setting](data, seed)
        if not len(protocols.scored_members(split)):
            return lambda name, tick: None
        return lambda name, tick: measure(name, split, self.judges, tick)


@dataclass(frozen=True)
class DatedComparison:
    """A protocol that cuts everyone at one date. Its rivals are measured beside any models."""

    cuts: Callable[[TrainingData], Iterator[dated.Cut]]
    rivals: Sequence[str]
    models: Sequence[str] = ("hybrid",)
    metrics: Sequence[str] = tuple(f"ndcg@{k}" for k in dated.CUTOFFS)
    settings: Sequence[None] = (None,)

    def measurer(self, data: TrainingData, setting: int | None, seed: int) -> Measurer:
        def measure_dated(name: str, tick: Tick) -> Measurement | None:
            ranker = RIVALS.get(name) or dated.model_ranker(model_class(name))
            return dated.judge(ranker, self.cuts(data), tick)

        return measure_dated


def at_cutoffs(*metrics: str) -> list[str]:
    return [f"{metric}@{k}" for k in CUTOFFS for metric in metrics]


def thinned(data: TrainingData, seed: int, percent: int) -> Split:
    """Undated, with a share of the training ratings. A thinner set is part of each fuller one."""
    split = splits.undated(data, seed)
    histories = split.train.histories
    kept = np.random.default_rng([seed, 1]).random(len(histories.films)) < percent / 100
    return replace(split, train=replace(split.train, histories=histories.where(kept)))


EXPERIMENTS: dict[str, Comparison | DatedComparison] = {
    "diaries-alone": DatedComparison(
        partial(dated.diaries, setting="alone"), ["ease", "most-votes", "chart"]
    ),
    "diaries-bare": DatedComparison(
        partial(dated.diaries, setting="bare"), ["most-votes", "chart"]
    ),
    "diaries-community": DatedComparison(
        partial(dated.diaries, setting="community"), ["ease", "most-votes", "most-liked", "chart"]
    ),
    "one-date": DatedComparison(dated.one_date, ["ease", "most-liked", "most-liked-lately"]),
    **{
        name: Comparison(
            {None: splitter},
            ["hybrid", "graph", "tfidf" if name == "unrated" else "popular"],
            [
                *at_cutoffs("ndcg", "precision", "recall", "f", "coverage", "novelty", "diversity"),
                *("mae", "rmse"),
            ],
        )
        for name, splitter in splits.PROTOCOLS.items()
    },
    "ranking": Comparison(
        {None: splits.undated},
        [*GRAPHS_AND_BASELINES, "hybrid"],
        at_cutoffs("precision", "recall", "f"),
    ),
    "sparsity": Comparison(
        {percent: partial(thinned, percent=percent) for percent in (10, 25, 50, 75, 100)},
        GRAPHS_AND_BASELINES,
        at_cutoffs("f"),
    ),
    "few-ratings": Comparison(
        {known: partial(splits.newcomer, known=known) for known in (5, 10, 20)},
        ["mcboost", "gentleboost", "user-knn", "item-knn", "popular"],
        ["mae", "auc"],
        [protocols.judge_stars, judge_ordering],
    ),
    "fusion": Comparison(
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
) -> EvaluationReport:
    """`models` replaces each experiment's own. Past `max_raters`, a random sample is used."""
    raters = len(data.histories)
    if raters > max_raters:
        data = data.sample(max_raters / raters, seed)
    report = EvaluationReport(
        len(data.histories), data.histories.n_films, len(data.histories.films)
    )
    chosen = {
        name: [*dict.fromkeys(models or EXPERIMENTS[name].models), *EXPERIMENTS[name].rivals]
        for name in names
    }
    steps = sum(len(EXPERIMENTS[name].settings) * len(each) for name, each in chosen.items())
    shares = iter(np.arange(steps) / max(steps, 1))
    for name, competitors in chosen.items():
        for setting in EXPERIMENTS[name].settings:
            measurer, results = EXPERIMENTS[name].measurer(data, setting, seed), {}
            for model in competitors:
                tick = partial(progress, f"{name}: {model}", float(next(shares)))
                tick()
                try:
                    if result := measurer(model, tick):
                        results[model] = result
                except NotEnoughMemory as refusal:
                    report.left_out[model] = str(refusal)
            report.figures.extend(compare(name, setting, results))
    return report


def measure(name: str, split: Split, judges: Sequence[Judge], tick: Tick) -> Measurement:
    kind = RbmAlone if name == RbmAlone.name else model_class(name)
    check_memory(kind, split.train)
    tuning = kind.tune(split.train)
    tick()
    model = kind.fit(split.train, tuning)
    result = Measurement({}, {})
    for judge in judges:
        tick()
        part = judge(model, split)
        result.figures.update(part.figures)
        result.per_member.update(part.per_member)
    return result


def compare(
    experiment: str, setting: int | None, results: dict[str, Measurement]
) -> Iterator[Figure]:
    first = next(iter(results), "")
    for model, result in results.items():
        for metric in EXPERIMENTS[experiment].metrics:
            p_value = np.nan
            if model != first and metric in result.per_member:
                reference = results[first].per_member[metric]
                p_value = paired_p_value(result.per_member[metric], reference)
            # An interval from a few people can reach past what the metric allows.
            most = np.inf if metric.startswith(UNBOUNDED) else 1
            value, low, high, p = (
                None if np.isnan(number) else float(number)
                for number in (*np.clip(result.figures[metric], 0, most), p_value)
            )
            against = "" if p is None else first
            yield Figure(experiment, setting, model, metric, value, low, high, against, p)
