"""The signals' weights: the built-in ones, and tuning them to a site that has enough people."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from filtering.engine.core.arrays import blocks
from filtering.engine.core.data import ABSENT, Floats, Histories, Ints, Mask, TrainingData
from filtering.engine.core.holdout import hold_out
from filtering.engine.core.model import Tuning, best
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.films import newest_year
from filtering.engine.hybrid.graph import TrainedGraph, learn_graph
from filtering.engine.hybrid.ranker import Candidates, Penalty, fit_weights
from filtering.engine.hybrid.scoring import LENGTHS, Scorer
from filtering.engine.hybrid.signals import SIGNALS
from filtering.engine.hybrid.threads import in_parallel

# benchmarks/accuracy_defaults.py writes this file. It has a table for each of three kinds of site.
BUILT_IN = Path(__file__).with_name("weights.json")
# With fewer people than this to test on, the built-in weights are the safer ones. Those learned
# from real members' diaries take more evidence to overrule than those learned from MovieLens.
FEWEST_PEOPLE = {"with_votes": 200, "mostly_unrated": 200, "mostly_rated": 40}
MOST_RATINGS = 1_200_000  # A larger site is tuned on a sample of its raters.
CANDIDATES = 150
PENALTY = Penalty(strength=15, smoothing=30)


def site_kinds(data: TrainingData) -> dict[str, float]:
    """How far the site is of each kind. The three shares add up to 1."""
    votes, counts = data.content.votes, data.histories.popularity + 1
    known = 0 if votes is None else counts[~np.isnan(votes)].sum()
    voted = float(np.interp(known / max(counts.sum(), 1), (0, 0.5), (0, 1)))
    rated = float(np.interp(np.sum(counts > 1) / max(len(counts), 1), (0.45, 0.7), (0, 1)))
    return {
        "with_votes": voted,
        "mostly_rated": (1 - voted) * rated,
        "mostly_unrated": (1 - voted) * (1 - rated),
    }


def built_in_weights(data: TrainingData) -> Floats:
    """signals × lengths: the built-in tables, blended by the kind of site."""
    tables = json.loads(BUILT_IN.read_text())
    return floats(sum(share * as_table(tables[kind]) for kind, share in site_kinds(data).items()))


def as_table(weights: Tuning) -> Floats:
    return floats([weights[name] for name in SIGNALS])


def by_name(table: Floats) -> dict[str, list[float]]:
    return dict(zip(SIGNALS, table.astype(float).round(3).tolist(), strict=True))


def tune(data: TrainingData) -> Tuning:
    """Weights fitted to the site's latest ratings, or nothing if the built-in ones should stay."""
    years = data.content.years
    # People who rated before today's films came out can't show how much those should count.
    if newest_year(years[data.histories.popularity > 0]) < newest_year(years) - 1:
        return {}
    holdout = hold_out(_sampled(data))
    fewest = sum(share * FEWEST_PEOPLE[kind] for kind, share in site_kinds(data).items())
    if holdout is None or len(holdout.rows) < fewest:
        return {}
    prior, known = built_in_weights(data), holdout.train.histories.take(holdout.rows)
    graph = TrainedGraph(learn_graph(holdout.train))

    def of_block(rows: Ints) -> Candidates:
        scorer = Scorer(graph, known.take(rows), prior)
        found = examples(scorer, holdout.hits.take(rows), CANDIDATES, holdout.allowed)
        return found._replace(hits=found.hits * importance[rows, None])

    importance = holdout.weights / holdout.weights.mean()
    parts = in_parallel(of_block, list(blocks(len(known), max(known.n_films, 16_000))))
    return {"weights": by_name(fit(parts, prior, PENALTY, steps=3))}


def examples(scorer: Scorer, hits: Histories, n: int, allowed: Mask | None = None) -> Candidates:
    """The signals of each member's best n films under the scorer's weights, and which were hits."""
    films = best(scorer.unrated_scores(allowed), n).films
    usable = films != ABSENT
    found = usable & (np.take_along_axis(hits.matrix().toarray(), films, axis=1) > 0)
    # A member with many hits counts for more than one with few, but far less than in proportion.
    weights = floats(found / np.sqrt(found.sum(axis=1, keepdims=True) + 1))
    return Candidates(scorer.signal_values(films), weights, usable, scorer.blend)


def fit(
    parts: Sequence[Candidates],
    prior: Floats,
    penalty: Penalty,
    steps: int,
    start: Floats | None = None,
    floors: Floats | None = None,
) -> Floats:
    """`fit_weights` within the bounds that the signals declare, and above any `floors` given."""
    lowest = floats([[signal.lowest] * len(LENGTHS) for signal in SIGNALS.values()])
    lowest = lowest if floors is None else np.maximum(lowest, floors)
    free = np.array([signal.fixed is None for signal in SIGNALS.values()])
    return fit_weights(parts, prior, penalty, lowest=lowest, free=free, start=start, steps=steps)


def _sampled(data: TrainingData) -> TrainingData:
    ratings = len(data.histories.films)
    return data if ratings <= MOST_RATINGS else data.sample(MOST_RATINGS / ratings, seed=0)
