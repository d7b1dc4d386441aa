"""What the adventurous control and a smaller head cost in accuracy, with the built-in mix.

python benchmarks/accuracy_trades.py MOVIELENS_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from filtering.engine.core.variety import POOL, venture
from filtering.engine.hybrid import Hybrid
from filtering.engine.hybrid.graph import learn_graph
from filtering.engine.hybrid.mix import final_mix
from filtering.evaluation import movielens, protocols, splits

SEED = 101
# What the largest head holds of the generated release with 32 million ratings.
FILMS_SHARE = 4096 / 87_000
RATINGS_SHARE = 0.89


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
            films[venture(scores, popularity[films], features[films], amount)[:10]]
            for films, scores in zip(*ranking, strict=True)
        ]
        show(f"adventure {amount}", np.array(lists), split)

    held = np.cumsum(np.sort(popularity)[::-1]) / popularity.sum()
    same_ratings = int(np.searchsorted(held, RATINGS_SHARE))
    for head in (model.graph.head, same_ratings, round(FILMS_SHARE * len(held))):
        smaller = Hybrid({**learn_graph(train, 1.0, head), "mix": final_mix({})})
        label = f"head {head}, {held[head - 1]:.0%} of the ratings"
        show(label, smaller.top(scored, 10).films, split)


if __name__ == "__main__":
    main()
