"""Do ten picker cards give a better list than the ten most rated films?

    python benchmarks/picker.py DATA_FOLDER [DATA_FOLDER ...] [--seed N]

Raters are dealt into folds. Each fold plays newcomers to a site that was trained on the other
folds, so everyone is scored once and by a site that has never met them. A newcomer answers a card
in whole stars if they rated the film, and else with "haven't seen it". Both arms' lists come from
the same model, and are judged by nDCG@10 on the same hits with the same films left out:

- held out: a random quarter of their ratings is hidden first, and its films of 4 stars or more
  are the hits. They answer from the rest, which is left out of the lists. Neither arm has any say
  in the hits.
- whole history: they answer from all their ratings. Every card of either arm is left out of both
  lists and of the hits, which are their other films of 4 stars or more.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from filtering.engine.core.data import ABSENT, Floats, Histories, Ints, Mask
from filtering.engine.core.model import Model, best
from filtering.engine.registry import DEFAULT_MODEL, model_class
from filtering.evaluation import metrics, movielens
from filtering.evaluation.splits import HELD_OUT_SHARE
from movierec.discovery.clustering import MOST_FILMS, clusters_by_likes
from movierec.discovery.panel import RaterPanel
from movierec.discovery.panel_fitting import fit_panel

CARDS = 10
FOLDS = 4
HIT = 4


def picker_cards(panel: RaterPanel, known: Floats) -> Ints:
    """newcomers × CARDS, for newcomers × films of stars."""
    cards = []
    for stars in known:
        answers = {}
        for _ in range(CARDS):
            film = panel.next_cards(answers)[0]
            answers[film] = stars[film]
        cards.append(list(answers))
    return np.array(cards)


def list_quality(
    model: Model, known: Floats, cards: Ints, left_out: Mask, hits: Mask
) -> metrics.Values:
    """The nDCG@10 of each newcomer who has a hit, after answering their cards."""
    stars = np.take_along_axis(known, cards, axis=1)
    members, turns = np.nonzero(stars)
    times = np.full(len(members), 1_700_000_000)  # as on the site, one time for the sitting
    answered = Histories.from_ratings(
        members, cards[members, turns], np.ceil(stars[members, turns]), times, shape=known.shape
    )
    scores = model.score(replace(answered, rows=np.full(len(known), ABSENT)))
    lists = best(np.where(left_out, -np.inf, scores), 10).films
    scored = hits.any(axis=1)
    return metrics.ndcg(np.take_along_axis(hits, lists, axis=1)[scored], hits.sum(axis=1)[scored])


def simulate(
    model: Model, panel: RaterPanel, popular: Ints, ratings: Floats, rng: np.random.Generator
) -> Iterator[tuple[str, list[np.ndarray]]]:
    """For each protocol: the picker's nDCG, the popular films', and how many cards were seen."""
    hidden = rng.random(ratings.shape) < HELD_OUT_SHARE
    for protocol, known in [("held out", ratings * ~hidden), ("whole history", ratings)]:
        arms = [picker_cards(panel, known), np.tile(popular, (len(known), 1))]
        left_out = known > 0
        if protocol == "whole history":
            left_out = np.zeros_like(left_out)
            np.put_along_axis(left_out, np.hstack(arms), True, axis=1)
        hits = (ratings >= HIT) & ~left_out
        quality = [list_quality(model, known, cards, left_out, hits) for cards in arms]
        seen = [(np.take_along_axis(known, cards, axis=1) > 0).sum(axis=1) for cards in arms]
        yield protocol, quality + seen


def compare(folder: Path, seed: int) -> None:
    data = movielens.load(folder)
    method = model_class(DEFAULT_MODEL)
    rng = np.random.default_rng(seed)
    everyone = rng.permutation(len(data.histories))
    results = defaultdict(list)
    for fold in np.array_split(everyone, FOLDS):
        others = np.setdiff1d(everyone, fold)
        histories = replace(data.histories.take(others), rows=np.arange(len(others)))
        training = replace(data, histories=histories)
        model = method.fit(training, method.tune(training))
        best_known = np.sort(np.argsort(-histories.popularity, kind="stable")[:MOST_FILMS])
        stars = histories.matrix()[:, best_known]
        panel = fit_panel(stars, clusters_by_likes(stars), best_known)
        popular = np.argsort(-histories.popularity, kind="stable")[:CARDS]
        ratings = data.histories.take(fold).matrix().toarray()
        for protocol, columns in simulate(model, panel, popular, ratings, rng):
            results[protocol].append(columns)
    for protocol, folds in results.items():
        picker, popular, *seen = map(np.concatenate, zip(*folds, strict=True))
        gain = metrics.estimate(picker - popular)
        print(
            f"| {folder.name} | {protocol} | {len(picker)} | {popular.mean():.3f} "
            f"| {picker.mean():.3f} | {gain.value:+.3f} ({gain.low:+.3f} to {gain.high:+.3f}) "
            f"| {seen[1].mean():.1f}, {seen[0].mean():.1f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    seen = "Cards seen (most rated, picker)"
    print(f"| Data | Protocol | People | Most rated | Picker | Gain (95%) | {seen} |")
    print("| --- " * 7 + "|")
    for folder in arguments.folders:
        compare(folder, arguments.seed)


if __name__ == "__main__":
    main()
