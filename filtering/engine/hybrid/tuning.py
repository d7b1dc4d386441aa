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
from filtering.engine.hybrid.config import HybridConfig, Penalty, WeightsConfig
from filtering.engine.hybrid.crowd import uses_crowd
from filtering.engine.hybrid.films import newest_among
from filtering.engine.hybrid.graph import TrainedGraph, learn_graph
from filtering.engine.hybrid.ranker import Candidates, fit_weights
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.signals import SIGNALS
from filtering.engine.hybrid.threads import in_parallel

# benchmarks/accuracy_defaults.py writes this file. It has a table for each kind of site.
BUILT_IN = Path(__file__).with_name("weights.json")


def site_kinds(data: TrainingData, model_config: HybridConfig) -> dict[str, float]:
    """How far the site is of each kind. The shares add up to 1."""
    config = model_config.weights
    votes, counts = data.content.votes, data.histories.popularity + 1
    known = 0 if votes is None else counts[~np.isnan(votes)].sum()
    voted = float(np.interp(known / max(counts.sum(), 1), config.voted_range, (0, 1)))
    rated = float(np.interp(np.sum(counts > 1) / max(len(counts), 1), config.rated_range, (0, 1)))
    shares = {"mostly_rated": (1 - voted) * rated}
    if uses_crowd(data.content, model_config):
        return shares | {"with_crowd": 1 - shares["mostly_rated"]}
    return shares | {"with_votes": voted, "mostly_unrated": (1 - voted) * (1 - rated)}


def built_in_weights(data: TrainingData, config: HybridConfig) -> Floats:
    """signals × lengths: the built-in tables, blended by the kind of site."""
    tables, shares = json.loads(BUILT_IN.read_text()), site_kinds(data, config)
    return floats(
        sum(share * as_table(tables[kind], config.weights) for kind, share in shares.items())
    )


def as_table(weights: Tuning, config: WeightsConfig) -> Floats:
    """signals × lengths, from weights by name. A signal without any gets its fixed weight, or 0."""
    rows = (weights.get(name, config.fixed.get(name, 0)) for name in SIGNALS)
    return floats([np.broadcast_to(row, len(config.lengths)) for row in rows])


def by_name(table: Floats, config: WeightsConfig) -> dict[str, list[float]]:
    rows = zip(SIGNALS, table.astype(float).round(3).tolist(), strict=True)
    return {name: row for name, row in rows if name not in config.fixed}


def with_less_newness(table: Floats, config: WeightsConfig) -> Floats:
    """For the tables that are learned from diaries."""
    return floats(table * [[config.newness_share if name == "newness" else 1] for name in SIGNALS])


def floors_for(kind: str, config: WeightsConfig) -> Floats:
    """signals × lengths: the least weights for a kind of site."""
    raised = {} if kind == "mostly_rated" else config.newcomer_floors
    return as_table({**config.floors, **raised}, config)


def tune(data: TrainingData, model_config: HybridConfig) -> Tuning:
    """Weights fitted to the site's latest ratings, or nothing if the built-in ones should stay."""
    config, years = model_config.weights, data.content.years
    # People who rated before today's films came out can't show how much those should count.
    if newest_among(years[data.histories.popularity > 0]) < newest_among(years) - 1:
        return {}
    ratings, most = len(data.histories.films), config.most_ratings
    holdout = hold_out(data if ratings <= most else data.sample(most / ratings, seed=0))
    kinds = site_kinds(data, model_config)
    fewest = sum(share * config.fewest_people[kind] for kind, share in kinds.items())
    if holdout is None or len(holdout.rows) < fewest:
        return {}
    prior, known = built_in_weights(data, model_config), holdout.train.histories.take(holdout.rows)
    graph = TrainedGraph(learn_graph(holdout.train, model_config), model_config)

    def of_block(rows: Ints) -> Candidates:
        scorer = Scorer(graph, known.take(rows), prior)
        found = examples(scorer, holdout.hits.take(rows), config.candidates, holdout.allowed)
        return found._replace(hits=found.hits * importance[rows, None])

    importance = holdout.weights / holdout.weights.mean()
    parts = in_parallel(of_block, list(blocks(len(known), max(known.n_films, 16_000))))
    floors = sum(share * floors_for(kind, config) for kind, share in kinds.items() if share)
    table = fit(parts, prior, floats(floors), config.tuning_penalty, config, steps=3)
    return {"weights": by_name(table, config)}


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
    floors: Floats,
    penalty: Penalty,
    config: WeightsConfig,
    steps: int,
    start: Floats | None = None,
) -> Floats:
    free = np.array([name not in config.fixed for name in SIGNALS])
    return fit_weights(
        parts,
        prior,
        penalty,
        floors=floors,
        free=free,
        rank_discount=config.rank_discount,
        start=start,
        steps=steps,
    )
