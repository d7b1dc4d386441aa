"""The engine on large releases, beside implicit's ALS: fitting plus every member's top 100.

    python benchmarks/generate.py gen-3m --ratings 3200000
    python benchmarks/generate.py gen-32m --ratings 32000000
    python benchmarks/engine_scale.py gen-3m gen-32m

Peak memory is the whole process's so far, data and reading included, so give the smallest first.
"""

import argparse
import resource
from functools import partial
from pathlib import Path

from speed import TOP, seconds, time_calls

from filtering.engine.core.data import ABSENT, TrainingData
from filtering.engine.hybrid import Hybrid
from filtering.evaluation import movielens


def run_hybrid(data: TrainingData) -> float:
    results = []
    fitting = seconds(lambda: results.append(Hybrid.fit(data)))
    listing = seconds(lambda: results.append(results[0].top(data.histories, TOP)))
    model, ranking = results
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    beyond = model.arrays["head_places"][ranking.films] == ABSENT
    print(
        f"{len(data.histories.films):,} ratings: fit {fitting:.1f} s, lists {listing:.1f} s, "
        f"peak {peak:.2f} GiB (memory_needed {Hybrid.memory_needed(data) / 2**30:.2f})\n"
        f"arrays {sum(array.nbytes for array in model.arrays.values()) / 2**20:.0f} MiB, "
        f"lists with a film beyond the head {beyond.any(axis=1).mean():.1%}\n"
        f"tuning {seconds(lambda: Hybrid.tune(data)):.1f} s",
        flush=True,
    )
    time_calls(model, data)
    return fitting + listing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--no-peer", action="store_true")
    options, totals = parser.parse_args(), []
    for folder in options.folders:
        data = movielens.load(folder)
        totals.append(run_hybrid(data))
    print(f"last / first: {totals[-1] / totals[0]:.1f}x", flush=True)
    if options.no_peer:
        return

    import peers  # late, to keep its libraries out of the peak above

    als = seconds(partial(peers.als, data.histories, TOP, "stars", factors=64))
    print(f"hybrid {totals[-1]:.1f} s, implicit ALS {als:.1f} s: {als / totals[-1]:.2f}x as fast")


if __name__ == "__main__":
    main()
