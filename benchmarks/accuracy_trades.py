"""What the adventurous control costs in accuracy, with the built-in weights.

python benchmarks/accuracy_trades.py MOVIELENS_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from filtering.engine.core.variety import diversify
from filtering.engine.hybrid import Hybrid
from filtering.evaluation import movielens, protocols, splits

SEED = 101
POOL = 300  # as on the site


def show(label: str, lists: np.ndarray, split: splits.Split) -> None:
    figures = protocols.judge_lists(lists, split, [10]).figures
    names = ("ndcg@10", "novelty@10", "diversity@10", "coverage@10")
    print(f"{label:36}", *(f"{name} {figures[name].value:.3f}" for name in names), sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    split = splits.undated(movielens.load(parser.parse_args().folder), SEED)
    train = split.train
    scored = train.histories.take(protocols.scored_members(split))
    popularity, features = train.histories.popularity, train.content.features

    model = Hybrid.fit(train)
    ranking = model.top(scored, POOL)
    for amount in (0, 0.25, 0.5, 0.75, 1):
        lists = [
            films[diversify(scores, popularity[films], features[films], amount)[:10]]
            for films, scores in zip(*ranking, strict=True)
        ]
        show(f"adventure {amount}", np.array(lists), split)


if __name__ == "__main__":
    main()
