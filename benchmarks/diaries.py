"""The Diaries protocol, with the built-in weights learned afresh without the people being scored.

    python benchmarks/diaries.py DATA_FOLDER [--ablate]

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
from filtering.engine.hybrid import Hybrid, tuning
from filtering.engine.hybrid.ranker import Candidates
from filtering.engine.hybrid.signals import SIGNALS
from filtering.evaluation import dated
from filtering.evaluation.dated import Cut
from filtering.evaluation.rivals import RIVALS

FOLDS = 4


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


def fold_tables(
    sources: list[defaults.Source], whole: Floats, parts: list[Candidates], dropped: str = ""
) -> list[Floats]:
    """For each fold, the weights learned without its people, and without the `dropped` signal."""
    kept = np.array([name != dropped for name in SIGNALS])
    tables = []
    for fold in range(FOLDS):
        seen = []
        for source, part in zip(sources, parts, strict=True):
            others = source.people % FOLDS != fold
            seen.append(part._replace(values=part.values * kept, hits=part.hits * others[:, None]))
        fitted = tuning.fit(
            seen,
            defaults.zero_weights(),
            defaults.PENALTY,
            steps=3,
            start=whole,
            floors=defaults.floors(),
        )
        tables.append(fitted * kept[:, None])
    return tables


def cross_validated(tables: list[Floats], models: dict[int, Hybrid]) -> dated.Ranker:
    """`models` keeps each cut's model, since only its weights differ from one use to the next."""

    def rank(cut: Cut, n: int) -> list[Ints]:
        if id(cut) not in models:
            assert not Hybrid.tune(cut.train), "A site this small should keep the built-in weights."
            models[id(cut)] = Hybrid.fit(cut.train)
        lists = np.empty((len(cut.people), n), dtype=np.int64)
        for fold, table in enumerate(tables):
            for row in np.flatnonzero(cut.people % FOLDS == fold):
                model, known = (
                    Hybrid({**models[id(cut)].arrays, "weights": table}),
                    cut.known.take([row]),
                )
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
    parser.add_argument("--ablate", action="store_true", help="leave out each signal in turn")
    parser.add_argument("--no-rivals", action="store_true")
    options = parser.parse_args()
    site = defaults.load_diaries(options.folder)
    sources = defaults.diary_sources(site)
    learned = {name: (chosen, *defaults.learn(chosen)) for name, chosen in sources.items()}
    tables = {name: fold_tables(*parts) for name, parts in learned.items()}
    ablated = {
        name: fold_tables(*learned["with_votes"], name)
        for name in SIGNALS
        if options.ablate and not name.startswith("muted")
    }
    variants: dict[str, tuple[Callable[[TrainingData], TrainingData], str]] = {
        "coarse fame, no average": (defaults.coarse, "with_votes"),
        "average, no votes": (defaults.without_votes, "mostly_unrated"),
        "no outside facts": (defaults.without_outside_facts, "mostly_unrated"),
    }
    for setting in ("alone", "bare", "community"):
        cuts, models = list(dated.diaries(site, setting)), {}
        print(f"{setting}: nDCG@10 and @100 over {sum(len(c.people) for c in cuts)} person-years")
        show("hybrid", cross_validated(tables["with_votes"], models), cuts)
        for name, without in ablated.items():
            show(f"without {name}", cross_validated(without, models), cuts)
        starless = list(map(without_stars, cuts))
        show("hybrid, no stars", cross_validated(tables["with_votes"], {}), starless)
        for label, (change, table) in variants.items():
            changed = list(dated.diaries(change(site), setting))
            show(f"hybrid, {label}", cross_validated(tables[table], {}), changed)
        for name in () if options.no_rivals else ("ease", "most-votes", "most-liked", "chart"):
            show(name, RIVALS[name], cuts)


if __name__ == "__main__":
    main()
