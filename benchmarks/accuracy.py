"""The hybrid model's accuracy beside tuned peers, on every protocol.

    python benchmarks/accuracy.py DATA_FOLDER

The hybrid model tunes itself from the training part alone. Each peer gets the settings that do
best on the first seed's held-out ratings, which flatters the peers.
"""

import argparse
import shelve
from collections.abc import Callable, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import peers

from filtering.engine.baselines.tfidf import Tfidf
from filtering.engine.core.data import TrainingData
from filtering.engine.hybrid import Hybrid
from filtering.evaluation import metrics, movielens, protocols, splits

MEMBER_SHARE = 0.85
ROWS = [
    *(f"next/{name}" for name in ("ml-100k", "ml-latest-small", "ml-1m-dated")),
    *(f"undated/{name}" for name in ("ml-100k", "ml-latest-small", "ml-1m")),
    "newcomer/ml-100k",
    "unrated/ml-100k",
]

Figures = dict[str, float]


@cache
def load(folder: Path, name: str, described: bool) -> TrainingData:
    metadata = folder / "film-metadata" / f"{name}.csv"
    return movielens.load(folder / name, metadata if described and metadata.exists() else None)


def make_split(folder: Path, row: str, seed: int, described: bool = False) -> splits.Split:
    protocol, name = row.split("/")
    data = load(folder, name, described or protocol == "unrated")
    return splits.PROTOCOLS[protocol](data.sample(MEMBER_SHARE, seed), seed)


def judge(lists: np.ndarray, split: splits.Split) -> Figures:
    """`lists` has a row for every member."""
    figures = protocols.judge_lists(lists[protocols.scored_members(split)], split, [10]).figures
    return {name.removesuffix("@10"): figure.value for name, figure in figures.items()}


def climb(grid: peers.Grid, worth: Callable[[dict[str, Any]], float]) -> dict[str, Any]:
    """Move one setting at a time to a neighbouring value, until no such move does better."""
    chosen = {name: values[len(values) // 2] for name, values in grid.items()}
    while True:
        before = chosen
        for name, values in grid.items():
            at = values.index(chosen[name])
            moves = [chosen | {name: value} for value in values[max(at - 1, 0) : at + 2]]
            chosen = max([chosen, *moves], key=worth)
        if chosen == before:
            return chosen


def run_peers(
    row: str, by_seed: dict[int, splits.Split], known: MutableMapping[str, Figures]
) -> dict[str, list[Figures]]:
    """Each peer's figures for each seed."""
    if row.startswith("unrated"):
        return {"TF-IDF": [run_model(Tfidf, split) for split in by_seed.values()]}

    def figures(peer: str, seed: int, settings: dict[str, Any]) -> Figures:
        key, split = f"{row} {seed} {peer} {settings}", by_seed[seed]
        if key not in known:
            train = split.train.histories
            if peer == "SVD":
                errors = peers.svd(train, split.held_out, **settings) - split.held_out.stars
                known[key] = {"rmse": float(np.sqrt(np.mean(errors**2)))}
            else:
                known[key] = judge(peers.RANKERS[peer][0](train, 10, **settings), split)
        return known[key]

    def tuned(peer: str, grid: peers.Grid, figure: str, sign: int) -> list[Figures]:
        settings = climb(grid, lambda tried: sign * figures(peer, min(by_seed), tried)[figure])
        print(f"  {peer} settings: {settings}", flush=True)
        return [figures(peer, seed, settings) for seed in by_seed]

    results = {peer: tuned(peer, grid, "ndcg", 1) for peer, (_, grid) in peers.RANKERS.items()}
    if row.startswith("undated"):
        results["SVD"] = tuned("SVD", peers.SVD_GRID, "rmse", -1)
    return results


def run_model(kind: type[Hybrid | Tfidf], split: splits.Split, tune: bool = True) -> Figures:
    model = kind.fit(split.train, kind.tune(split.train) if tune else None)
    lists = model.top(split.train.histories, 10, split.allowed).films
    return judge(lists, split) | {"rmse": protocols.judge_stars(model, split).figures["rmse"].value}


def report(ours: dict[str, list[Figures]], theirs: dict[str, list[Figures]]) -> None:
    for name, runs in (theirs | ours).items():
        shown = [key for key in ("ndcg", "coverage", "novelty", "rmse") if key in runs[0]]
        means = (f"{key} {np.mean([run[key] for run in runs]):.4f}" for key in shown)
        print(f"  {name:16}", *means, sep="  ")
    if not theirs:
        return
    best = np.max([[run.get("ndcg", 0) for run in runs] for runs in theirs.values()], axis=0)
    for name, runs in ours.items():
        report_ratios(f"{name} / best peer, nDCG@10", [run["ndcg"] for run in runs] / best)
    if "SVD" in theirs:
        pairs = zip(ours["hybrid"], theirs["SVD"], strict=True)
        report_ratios("hybrid / SVD, RMSE", np.array([a["rmse"] / b["rmse"] for a, b in pairs]))


def report_ratios(label: str, ratios: np.ndarray) -> None:
    value, low, high = metrics.estimate(ratios)
    print(
        f"  {label}: {value:.3f} ({low:.3f} to {high:.3f}), by seed {ratios.round(3)}", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103])
    parser.add_argument("--metadata", action="store_true", help="add cast and plots to every row")
    parser.add_argument("--only", choices=["hybrid", "peers"])
    parser.add_argument("--cache", help="a file that keeps the peers' figures between runs")
    options = parser.parse_args()
    with shelve.open(options.cache) if options.cache else shelve.Shelf({}) as known:
        for row in options.rows:
            print(row, flush=True)
            by_seed = {
                seed: make_split(options.folder, row, seed, options.metadata)
                for seed in options.seeds
            }
            theirs = {} if options.only == "hybrid" else run_peers(row, by_seed, known)
            if options.only != "peers":
                ours = {
                    name: [run_model(Hybrid, split, tune) for split in by_seed.values()]
                    for name, tune in (("hybrid", True), ("hybrid, untuned", False))
                }
                report(ours, theirs)


if __name__ == "__main__":
    main()
