"""Learn the hybrid model's built-in weights, and write them to its weights.json.

    python benchmarks/accuracy_defaults.py DATA_FOLDER

It pools the folds that self-tuning would make from the training parts of one development split
of each data set. Run it after changing a signal. Each run starts from the present weights.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from filtering.engine.core.model import best
from filtering.engine.hybrid import mix, tuning
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.graph import Graph, learn_graph
from filtering.engine.hybrid.ranker import Examples, fit_weights
from filtering.engine.hybrid.scoring import Scorer
from filtering.evaluation import movielens, splits

DEVELOPMENT_SEED = 0
SOURCES = [
    ("ml-100k", "next", False),
    ("ml-100k", "undated", True),
    ("ml-latest-small", "next", True),
    ("ml-latest-small", "undated", False),
    ("ml-1m-dated", "next", False),
    ("ml-1m", "undated", False),
]
TAIL_MEMBERS = 500
AFRESH = {"likes": 1, "others": 1, "walk": 1, "audience": 5, "fame": 0.5}
ROUNDS_AFRESH = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--without", help="as a control: start afresh, and skip this data set")
    options = parser.parse_args()
    if options.without:
        for weights in (mix.HEAD, mix.TAIL):
            for signal in weights.keys() - mix.FIXED:
                weights[signal] = [AFRESH.get(signal, 0)] * len(weights[signal])
    sources = [source for source in SOURCES if source[0] != options.without]
    for _ in range(ROUNDS_AFRESH if options.without else 1):
        learn(options.folder, sources)
    write({"head": mix.HEAD, "tail": mix.TAIL})


def learn(folder: Path, sources: list[tuple[str, str, bool]]) -> None:
    head, tail = [], []
    for name, protocol, described in sources:
        metadata = folder / "film-metadata" / f"{name}.csv" if described else None
        data = splits.sample_members(
            movielens.load(folder / name, metadata), 0.85, DEVELOPMENT_SEED
        )
        train = splits.PROTOCOLS[protocol](data, DEVELOPMENT_SEED).train
        folds = tuning.make_folds(train)
        head += [part for fold in folds for part in tuning.examples(fold, 1.0)]
        for seed, fold in enumerate(folds if described else folds[:1]):
            tail += tail_examples(fold, seed)
    mix.HEAD.update(refit(head, mix.HEAD))
    mix.TAIL.update(refit(tail, mix.TAIL))


def tail_examples(fold: tuning.Fold, seed: int) -> list[Examples]:
    """Three contests for the tail's signals: among unrated films, tail films and all films."""
    split = splits.unrated_films(fold.train, seed)
    unrated = split.allowed
    graph = Graph({**learn_graph(split.train, 1.0), "mix": mix.mix_table({})})
    members = np.arange(min(TAIL_MEMBERS, len(fold.known)))
    known = fold.known.take(members)
    stars = known.matrix().toarray()
    hits = (fold.hits.take(members).matrix().toarray() > 0) | (unrated & (stars >= 4))
    scorer = Scorer(graph, known.where(~unrated[known.films]))
    signals = scorer.signals
    dense = {
        name: vectors @ graph.traits[:, columns].T
        for name, (columns, vectors) in signals.profiles.items()
        if name in mix.TAIL
    } | {"links": (signals.links @ graph.rare_films).toarray(), "kin": signals.kin.toarray()}
    scores = sum(scorer.tail_weights[name] * values for name, values in dense.items())
    scores[((stars > 0) & ~unrated)[:, graph.films]] = -np.inf
    in_tail = np.arange(len(graph.films)) >= graph.head
    unrated = unrated[graph.films]
    parts = []
    for contest in (unrated, in_tail & ~unrated, ~unrated):
        films = best(np.where(contest, scores, -np.inf), tuning.CANDIDATES).films
        usable = (films >= 0) & (signals.kept.counts > 0)[:, None]
        values = np.stack([np.take_along_axis(dense[name], films, 1) for name in mix.TAIL], -1)
        found = np.take_along_axis(hits[:, graph.films], films, 1) & usable
        parts.append(Examples(values, floats(found), usable, mix.by_length(signals.kept.counts)))
    return parts


def refit(parts: list[Examples], weights: dict[str, list[float]]) -> dict[str, list[float]]:
    table = fit_weights(parts, list(weights), floats(list(weights.values())))
    return dict(zip(weights, table.astype(float).round(3).tolist(), strict=True))


def write(parts: dict[str, dict[str, list[float]]]) -> None:
    """As JSON with a line for each signal."""
    text = json.dumps(parts).replace("], ", "],\n    ").replace(": {", ": {\n    ")
    mix.BUILT_IN.write_text("{\n  " + text[1:-2].replace("}, ", "\n  },\n  ") + "\n  }\n}\n")


if __name__ == "__main__":
    main()
