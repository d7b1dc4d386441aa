"""Choose the ridge strength and the mix, by hiding the ends of the training histories."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from filtering.engine.core.arrays import blocks
from filtering.engine.core.data import ABSENT, Floats, Histories, Ints, TrainingData
from filtering.engine.core.model import Tuning, best
from filtering.engine.hybrid.algebra import gram
from filtering.engine.hybrid.graph import Graph, learn_graph, number_films
from filtering.engine.hybrid.head import follow, head_size, to_tiles
from filtering.engine.hybrid.members import LIKE, first_columns, has_order, interest, renumber
from filtering.engine.hybrid.mix import SIGNALS, cases, mix_table
from filtering.engine.hybrid.ranker import Examples, fit_weights
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.taste import head_ratings, ridge_edges, ridges
from filtering.engine.hybrid.threads import in_parallel

FEWEST_MEMBERS = 50  # with histories long enough to cut; with fewer, the defaults are safer
SHORTEST_CUT = 10
MOST_RATINGS = 1_200_000  # larger sites are tuned on a sample of their members
MOST_CASES = 6000  # cut histories, over all folds
MOST_FOLDS = 6
# Hiding little keeps a fold like the whole, but an ordered history must be cut well back, or the
# mix would learn to foresee only the very next films.
HIDDEN_SHARE = 0.15
HIDDEN_SHARES_IN_ORDER = (0.18, 0.42)
NEWCOMER_SHARE = 0.2
NEWCOMER_LENGTHS = (2, 4, 5, 5, 5)
RIDGES = (0.5, 1.0, 2.0)
RIDGE_CASES = 2000
RIDGE_DEPTH = 30
RIDGE_MARGIN = 0.005
CANDIDATES = 120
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
    parts = [part for fold in folds for part in examples(fold, ridge)]
    table = fit_weights(parts, SIGNALS, mix_table({})).astype(float).round(4)
    return {"ridge": ridge, "mix": dict(zip(SIGNALS, table.tolist(), strict=True))}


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
        shares = rng.uniform(*HIDDEN_SHARES_IN_ORDER, len(counts))
        kept = np.round(counts * (1 - np.where(has_order(histories), shares, HIDDEN_SHARE)))
        is_new = rng.random(len(counts)) < NEWCOMER_SHARE
        kept[is_new] = rng.choice(NEWCOMER_LENGTHS, is_new.sum())
        # A newcomer keeps a random few: people start from favourites, not from their first films.
        shuffled = replace(histories, times=histories.times * ~is_new[histories.members])
        hidden = shuffled.places(rng) >= np.where(long, kept, counts)[histories.members]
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
        hits = _hits(fold.hits.take(rows), graph.numbers, graph.head)
        hits = np.take_along_axis(hits, films, axis=1)
        usable = (films != ABSENT) & (signals.kept.counts > 0)[:, None]
        return Examples(
            values, hits * usable, usable, cases(signals.kept.counts, signals.orderliness)
        )

    return in_parallel(of_block, list(blocks(len(fold.known), 4 * graph.head)))


def _hits(hits: Histories, numbers: Ints, head: int) -> Floats:
    return first_columns(renumber(hits, numbers), np.ones_like(hits.stars), head).toarray()


def _best_ridge(fold: Fold) -> float:
    """The strength at which the taste edges alone put most hits high in the lists."""
    popularity = fold.train.histories.popularity
    films, numbers = number_films(popularity)
    head = head_size(popularity[films])
    ratings = head_ratings(renumber(fold.train.histories, numbers), head)
    together = gram(ratings)
    # Newcomers always want a stronger ridge, but their lists rest on other signals.
    rows = np.flatnonzero(fold.known.counts > max(NEWCOMER_LENGTHS))[:RIDGE_CASES]
    known = renumber(fold.known.take(rows), numbers)
    weights = first_columns(known, interest(known.stars), head)
    hits = _hits(fold.hits.take(rows), numbers, head)

    def gain(strength: float) -> float:
        edges = ridge_edges(ratings, together, ridges(ratings, together, strength))
        scores = follow(weights, to_tiles(edges))
        scores[weights.nonzero()] = -np.inf
        lists = best(scores, RIDGE_DEPTH).films
        found = np.take_along_axis(hits, lists, axis=1) * (lists != ABSENT)
        discounted = found @ (1 / np.log2(np.arange(RIDGE_DEPTH) + 2))
        return float(np.sum(discounted / np.sqrt(hits.sum(axis=1) + 1)))

    gains = dict(zip(RIDGES, in_parallel(gain, RIDGES), strict=True))
    # A near tie is noise, and the built-in weights were learned at a strength of 1.
    gains[1.0] *= 1 + RIDGE_MARGIN
    return max(gains, key=gains.__getitem__)
