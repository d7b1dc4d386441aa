"""Fitting plus every member's top 100, beside irspack's EASE, and the time of one member's calls.

python benchmarks/speed.py MOVIELENS_FOLDER [--metadata FILE]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from filtering.engine.core.data import TrainingData
from filtering.engine.hybrid import Hybrid
from filtering.evaluation import movielens

TOP = 100
REPEATS = 3
MEMBERS_TIMED = 100


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def train_and_list(data: TrainingData) -> Hybrid:
    # A fresh copy, so that nothing cached by an earlier run is reused.
    data = replace(data, histories=replace(data.histories))
    model = Hybrid.fit(data)
    model.top(data.histories, TOP)
    return model


def time_calls(model: Hybrid, data: TrainingData) -> None:
    """From memory-mapped arrays, as the site has them."""
    rng = np.random.default_rng(0)
    n_films, content = data.histories.n_films, data.content
    allowed = rng.random(n_films) < 0.2
    new = content.take(np.arange(20))
    with tempfile.TemporaryDirectory() as folder:
        for name, array in model.arrays.items():
            np.save(Path(folder, name), array)
        model = Hybrid({path.stem: np.load(path, mmap_mode="r") for path in Path(folder).iterdir()})
        members = rng.permutation(len(data.histories))[:MEMBERS_TIMED]
        listed = model.top(data.histories.take(members), TOP).films
        calls = {
            "top 100": lambda one, films: model.top(one, TOP),
            "top 100, filtered": lambda one, films: model.top(one, TOP, allowed),
            "score": lambda one, films: model.score(one),
            "explain 20": lambda one, films: model.explain(one, films[:20]),
            "predict 100": lambda one, films: model.predict(one, np.zeros_like(films), films),
            "judge 20 new": lambda one, films: model.judge_new(one, new),
            "similar": lambda one, films: model.similar(films[0], 12),
        }
        for name, call in calls.items():
            times = [
                1000 * seconds(partial(call, data.histories.take([member]), films))
                for member, films in zip(members, listed, strict=True)
            ]
            print(f"{name:18} median {np.median(times):.1f} ms, p95 {np.quantile(times, 0.95):.1f}")


def main() -> None:
    import peers  # only here, so that other scripts can measure memory without the peers loaded

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--metadata", type=Path)
    options = parser.parse_args()
    data = movielens.load(options.folder, options.metadata)
    runs = [
        (
            seconds(lambda: train_and_list(data)),
            seconds(lambda: peers.ease(data.histories, TOP, "stars", 300)),
        )
        for _ in range(REPEATS)
    ]
    ours, theirs = np.median(runs, axis=0)
    print(f"hybrid {ours:.2f} s, irspack EASE {theirs:.2f} s: {theirs / ours:.1f}x as fast")
    print(f"tuning {seconds(lambda: Hybrid.tune(data)):.1f} s")
    model = Hybrid.fit(data)
    print(f"arrays {sum(array.nbytes for array in model.arrays.values()) / 2**20:.0f} MiB")
    time_calls(model, data)


if __name__ == "__main__":
    main()
