"""The error of predicted stars at each level of confidence, beside the error that was promised.

python benchmarks/accuracy_confidence.py DATA_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
from accuracy_defaults import load_diaries

from filtering.engine.core.data import Histories, TrainingData
from filtering.engine.core.holdout import before, start_of
from filtering.engine.hybrid import Hybrid
from filtering.evaluation import movielens, splits

SEED = 101
YEAR = 2023
LEVELS = {2: "high", 1: "medium", 0: "low"}


def show(label: str, train: TrainingData, known: Histories, asked: Histories) -> None:
    prediction = Hybrid.fit(train).predict(known, asked.members, asked.films)
    for level, name in LEVELS.items():
        chosen = prediction.confidence == level
        error, promised = (
            np.sqrt(np.mean(values[chosen] ** 2))
            for values in (prediction.stars - asked.stars, prediction.spread)
        )
        print(f"{label:16} {name:7} {chosen.mean():4.0%} RMSE {error:.2f}, promised {promised:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    site = load_diaries(folder)
    members = site.histories.take(np.flatnonzero(site.members))
    later = members.where(members.times >= start_of(YEAR))
    background = site.of_raters(np.flatnonzero(~site.members))
    show("diaries", background, before(members, start_of(YEAR)), later)
    for name in ("ml-100k", "ml-latest-small", "ml-1m"):
        split = splits.undated(movielens.load(folder / name), SEED)
        show(name, split.train, split.train.histories, split.held_out)


if __name__ == "__main__":
    main()
