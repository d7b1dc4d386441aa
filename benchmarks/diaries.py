"""The Diaries protocol, with the built-in weights learned afresh without the people being scored.

    python benchmarks/diaries.py DATA_FOLDER

`movierec evaluate` runs the same protocol with the shipped weights, which have seen these people.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import accuracy_defaults as defaults
import numpy as np

from filtering.engine.core.data import (
    Action,
    Floats,
    Histories,
    ImplicitFeedback,
    Ints,
    TrainingData,
)
from filtering.engine.hybrid import Hybrid
from filtering.evaluation import dated
from filtering.evaluation.dated import Cut
from filtering.evaluation.rivals import RIVALS


def as_viewings(histories: Histories) -> Histories:
    actions = np.full(len(histories.films), Action.VIEWING)
    viewings = ImplicitFeedback(histories.members, histories.films, actions, histories.times)
    return replace(histories.where(histories.stars < 0), implicit=viewings)


def without_stars(cut: Cut) -> Cut:
    """The members' ratings become viewings. The background keeps its stars."""
    histories = cut.train.histories
    own = cut.train.is_member[histories.members]
    train = replace(histories.where(~own), implicit=as_viewings(histories.where(own)).implicit)
    return cut._replace(train=replace(cut.train, histories=train), known=as_viewings(cut.known))


def cross_validated(tables: list[Floats]) -> dated.Ranker:
    def rank(cut: Cut, n: int) -> list[Ints]:
        assert not Hybrid.tune(cut.train), "A site this small should keep the built-in weights."
        arrays = Hybrid.fit(cut.train).arrays
        lists = np.empty((len(cut.people), n), dtype=np.int64)
        for fold, table in enumerate(tables):
            for row in np.flatnonzero(cut.people % defaults.FOLDS == fold):
                model, known = Hybrid({**arrays, "weights": table}), cut.known.take([row])
                allowed = np.ones(known.n_films, dtype=bool)
                allowed[known.implicit.films if known.implicit else []] = False
                lists[row] = model.top(known, n, allowed).films[0]
        return [lists]

    return rank


def show(label: str, ranker: dated.Ranker, cuts: list[Cut]) -> None:
    result = dated.judge(ranker, cuts)
    assert result is not None
    figures = (
        f"{value:.3f} ({low:.3f} to {high:.3f})" for value, low, high in result.figures.values()
    )
    print(f"  {label:36}", *figures, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--no-rivals", action="store_true")
    options = parser.parse_args()
    site = defaults.load_diaries(options.folder)
    sources = defaults.diary_sources(site)
    tables = {
        name: defaults.fold_tables(each, *defaults.learn(each, name), name)
        for name, each in sources.items()
    }
    variants: dict[str, tuple[Callable[[TrainingData], TrainingData], str]] = {
        "coarse fame, no average": (defaults.coarse, "with_votes"),
        "average, no votes": (defaults.without_votes, "mostly_unrated"),
        "no outside facts": (defaults.without_outside_facts, "mostly_unrated"),
    }
    for setting in ("alone", "bare", "community"):
        cuts = list(dated.diaries(site, setting))
        print(f"{setting}: nDCG@10 and @100 over {sum(len(c.people) for c in cuts)} person-years")
        show("hybrid", cross_validated(tables["with_votes"]), cuts)
        starless = list(map(without_stars, cuts))
        show("hybrid, no stars", cross_validated(tables["with_votes"]), starless)
        for label, (change, table) in variants.items():
            changed = list(dated.diaries(change(site), setting))
            show(f"hybrid, {label}", cross_validated(tables[table]), changed)
        for name in () if options.no_rivals else ("ease", "most-votes", "most-liked", "chart"):
            show(name, RIVALS[name], cuts)


if __name__ == "__main__":
    main()
