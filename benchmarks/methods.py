"""The classic methods: whether they order films rightly, and their speed beside other libraries.

python benchmarks/methods.py ML_100K_FOLDER [--only ordering|knn|boosting]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import surprise
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from filtering.engine.baselines.knn import NEIGHBOURS
from filtering.engine.core.links import edges, signs
from filtering.engine.registry import MODELS, model_class
from filtering.engine.thesis.boosting import ROUNDS
from filtering.evaluation import movielens, protocols, splits
from filtering.evaluation.ordering import judge_ordering
from filtering.evaluation.splits import Split

STUMP_MEMBERS = 20  # scikit-learn is timed on this many members, and scaled up to all


def ordering(split: Split) -> None:
    print(f"{'':20} AUC, liked over disliked   nDCG@10   MAE")
    for name in MODELS:
        kind = model_class(name)
        model = kind.fit(split.train, kind.tune(split.train))
        auc = judge_ordering(model, split).figures["auc"]
        figures = protocols.judge(model, split, [10]).figures
        print(
            f"{name:20} {auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f})"
            f"{figures['ndcg@10'].value:10.3f}{figures['mae'].value:10.3f}"
        )


def knn(split: Split) -> None:
    """Fitting, then predicting every held-out rating. Loading the data is timed for neither."""
    train, held_out = split.train.histories, split.held_out
    table = pd.DataFrame({"member": train.members, "film": train.films, "stars": train.stars})
    reader = surprise.Reader(rating_scale=(0.5, 5))
    trainset = surprise.Dataset.load_from_df(table, reader).build_full_trainset()
    testset = np.stack([held_out.members, held_out.films, held_out.films * 0], axis=1).tolist()
    for name in (name for name in MODELS if "knn" in name):
        options = {
            "name": "cosine" if name.endswith("cosine") else "pearson",
            "user_based": name.startswith("user"),
        }
        started = time.perf_counter()
        model = model_class(name).fit(split.train)
        ours = model.predict(train, held_out.members, held_out.films).stars
        between = time.perf_counter()
        peer = surprise.KNNWithMeans(k=NEIGHBOURS, sim_options=options, verbose=False)
        theirs = np.array([guess.est for guess in peer.fit(trainset).test(testset)])
        seconds, peer_seconds = between - started, time.perf_counter() - between
        print(
            f"{name:20} {seconds:.2f} s, MAE {np.abs(ours - held_out.stars).mean():.4f}; "
            f"Surprise {peer_seconds:.2f} s, MAE {np.abs(theirs - held_out.stars).mean():.4f}; "
            f"{peer_seconds / seconds:.1f}x"
        )


def boosting(split: Split) -> None:
    """Ours also scores everyone, since that is when a member's own stumps are worked out."""
    histories = split.train.histories
    votes = edges(histories, 1).T.toarray()
    started = time.perf_counter()
    for member in np.random.default_rng(0).choice(len(histories), STUMP_MEMBERS, replace=False):
        history = histories.take([member])
        examples, labels = np.delete(votes[history.films], member, axis=1), signs(history)
        weights = np.full(len(labels), 1 / len(labels))
        for _ in range(ROUNDS):
            stump = DecisionTreeRegressor(max_depth=1).fit(examples, labels, weights)
            weights *= np.exp(-labels * stump.predict(examples))
            weights /= weights.sum()
    peer_seconds = (time.perf_counter() - started) * len(histories) / STUMP_MEMBERS
    print(f"{'scikit-learn stumps':20} {peer_seconds:.0f} s, scaled from {STUMP_MEMBERS} members")
    for name in ("gentleboost", "mcboost"):
        started = time.perf_counter()
        model_class(name).fit(split.train).score(histories)
        seconds = time.perf_counter() - started
        print(f"{name:20} {seconds:.1f} s; {peer_seconds / seconds:.0f}x")


def main() -> None:
    parts = {part.__name__: part for part in (ordering, knn, boosting)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    split = splits.undated(movielens.load(options.folder), seed=0)
    with threadpool_limits(1):
        for name in [options.only] if options.only else parts:
            parts[name](split)


if __name__ == "__main__":
    main()
