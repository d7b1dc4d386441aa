"""What each of the hybrid model's signals adds to nDCG@10, cross-validated by person.

    python benchmarks/accuracy_ablation.py DATA_FOLDER

The weights are learned again without the signal, and reorder each person's candidates.
"""

import argparse
from pathlib import Path

import accuracy_defaults as defaults
import numpy as np

from filtering.engine.core.data import Floats
from filtering.engine.hybrid.ranker import Candidates
from filtering.engine.hybrid.signals import SIGNALS
from filtering.evaluation import metrics

PLACES = 10
KIND = "mostly_rated"  # It has no newcomer floors, which would hide what a signal adds.


def ndcg(sources: list[defaults.Source], parts: list[Candidates], tables: list[Floats]) -> float:
    values = []
    for source, part in zip(sources, parts, strict=True):
        weights = np.array(tables)[source.people % defaults.FOLDS] @ part.blend[..., None]
        scores = np.where(part.usable, (part.values @ weights)[..., 0], -np.inf)
        found = np.take_along_axis(part.hits > 0, np.argsort(-scores)[:, :PLACES], axis=1)
        values.append(metrics.ndcg(found, source.hits.counts))
    return float(np.concatenate(values).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    site = defaults.load_diaries(folder)
    diaries = defaults.diary_sources(site, defaults.with_crowd(site, folder))
    crowded = [each._replace(label=f"{each.label}, crowd") for each in diaries["with_crowd"]]
    every = [
        *diaries["with_votes"],
        *crowded,
        *diaries["mostly_unrated"],
        *defaults.movielens_sources(folder),
    ]
    groups = {
        "Diaries": ("alone", "community"),
        "With a crowd": ("alone, crowd", "community, crowd"),
        "No outside facts": ("alone, no facts", "community, no facts"),
        **{label: (label,) for label in ("one date", "next", "undated", "newcomer")},
    }
    signals = [name for name in SIGNALS if not name.startswith("firm")]
    columns = []
    for labels in groups.values():
        sources = [source for source in every if source.label in labels]
        whole, parts = defaults.learn(sources, KIND)
        full, *others = (
            ndcg(sources, parts, defaults.fold_tables(sources, whole, parts, KIND, dropped=name))
            for name in ("", *signals)
        )
        columns.append([f"{full:.3f}", *(f"{1000 * (full - other):.0f}" for other in others)])
    print("| Signal |", " | ".join(groups), "|")
    for name, row in zip(("all", *signals), zip(*columns, strict=True), strict=True):
        print(f"| `{name}` |", " | ".join(row), "|")


if __name__ == "__main__":
    main()
