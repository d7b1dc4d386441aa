"""The One date protocol, for the hybrid model and its rivals.

python benchmarks/accuracy_one_date.py DATA_FOLDER
"""

import argparse
from pathlib import Path

from filtering.evaluation import movielens
from filtering.evaluation.experiments import run_experiments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name in ("ml-100k", "ml-1m-dated"):
        data = movielens.load(parser.parse_args().folder / name)
        for figure in run_experiments(data, ["one-date"], max_raters=len(data.histories)).figures:
            interval = f"{figure.value:.3f} ({figure.low:.3f} to {figure.high:.3f})"
            print(f"{name:12} {figure.model:18} {figure.metric:9} {interval}")


if __name__ == "__main__":
    main()
