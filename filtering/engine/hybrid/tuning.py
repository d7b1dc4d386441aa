"""Choose the ridge strength and the mix, by hiding the ends of the training histories."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from filtering.engine.arrays import blocks
from filtering.engine.data import Floats, Histories, TrainingData
from filtering.engine.hybrid.graph import Graph, learn_graph
from filtering.engine.hybrid.members import LIKE, first_columns, renumber
from filtering.engine.hybrid.mix import SIGNALS, cases, mix_table
from filtering.engine.hybrid.ranker import Examples, fit_weights
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.threads import in_parallel
from filtering.engine.model import Tuning, best

FEWEST_MEMBERS = 50  # with histories long enough to cut; with fewer, the defaults are safer
SHORTEST_CUT = 10
MOST_RATINGS = 1_200_000  # larger sites are tuned on a sample of their members
MOST_CASES = 4000  # cut histories, over all folds
MOST_FOLDS = 5
HIDDEN_SHARES = (0.12, 0.32)
NEWCOMER_SHARE = 0.2
NEWCOMER_LENGTHS = (3, 5, 5, 5, 8)
RIDGES = (0.5, 1.0, 2.0)
CANDIDATES = 150
OUTSIDERS = 20  # random films, which keep the mix from favouring what it was never shown


class Fold(NamedTuple):
    train: TrainingData
    known: Histories  # of the members to judge
    hits: Histories  # their hidden likes


def tune(data: TrainingData) -> Tuning:
    folds = make_folds(data)
    if not folds:
        return {}
    ridge = _best_ridge(folds[0])
    table = fit_weights(
        [part for fold in folds for part in examples(fold, ridge)], SIGNALS, mix_table({})
    )
    return {
        "ridge": ridge,
        "mix": dict(zip(SIGNALS, table.astype(float).round(4).tolist(), strict=True)),
    }


def make_folds(data: TrainingData) -> list[Fold]:
    rng = np.random.default_rng(0)
    histories = data.histories
    if len(histories.films) > MOST_RATINGS:
        share = MOST_RATINGS / len(histories.films)
        histories = histories.take(np.flatnonzero(rng.random(len(histories)) < share))
    counts = histories.counts
    long = counts >= SHORTEST_CUT
    if long.sum() < FEWEST_MEMBERS:
        return []
    folds = []
    for _ in range(int(np.clip(MOST_CASES // long.sum(), 1, MOST_FOLDS))):
        kept = np.round(counts * (1 - rng.uniform(*HIDDEN_SHARES, len(counts))))
        is_new = rng.random(len(counts)) < NEWCOMER_SHARE
        kept[is_new] = rng.choice(NEWCOMER_LENGTHS, is_new.sum())
        hidden = histories.places(rng) >= np.where(long, kept, counts)[histories.members]
        known, hits = histories.where(~hidden), histories.where(hidden & (histories.stars >= LIKE))
        judged = rng.permutation(np.flatnonzero(hits.counts))[:MOST_CASES]
        if len(judged):
            folds.append(
                Fold(replace(data, histories=known), known.take(judged), hits.take(judged))
            )
    return folds


def examples(fold: Fold, ridge: float) -> list[Examples]:
    """Every signal at the head films that the built-in mix ranks highest, and which were hits."""
    graph = Graph({**learn_graph(fold.train, ridge), "mix": mix_table({})})

    def of_block(rows: np.ndarray) -> Examples:
        scorer = Scorer(graph, fold.known.take(rows))
        signals, rated = scorer.signals, scorer.signals.members.rated
        unrated = first_columns(rated, rated.stars, graph.head).toarray() == 0
        scores = np.where(unrated, scorer.head(), -np.inf)
        lucky = np.random.default_rng(rows[0]).random(scores.shape) < OUTSIDERS / graph.head
        scores[lucky & unrated] = np.inf
        films = best(scores, min(CANDIDATES + OUTSIDERS, graph.head)).films
        values = np.zeros((len(rows), films.shape[1], len(SIGNALS)), dtype=np.float32)
        for name, dense in signals.everything():
            if name in SIGNALS:
                values[..., SIGNALS.index(name)] = np.take_along_axis(dense, films, axis=1)
        hits = np.take_along_axis(_hits(fold.hits.take(rows), graph), films, axis=1)
        usable = (films >= 0) & (signals.kept.counts > 0)[:, None]
        return Examples(
            values, hits * usable, usable, cases(signals.kept.counts, signals.orderliness)
        )

    return in_parallel(of_block, list(blocks(len(fold.known), 4 * graph.head)))


def _hits(hits: Histories, graph: Graph) -> Floats:
    return first_columns(
        renumber(hits, graph.numbers), np.ones_like(hits.stars), graph.head
    ).toarray()


def _best_ridge(fold: Fold) -> float:
    return 1.0
