"""The Diaries protocols, with the built-in weights learned afresh without the people being scored.

    python benchmarks/diaries.py DATA_FOLDER [--rivals]

`movierec evaluate` runs the main one with the shipped weights, which have seen these people.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import accuracy_defaults as defaults
import numpy as np
from scipy.stats import spearmanr
from sites import YEARS_BEHIND, cuts, load_diaries, read_diaries, with_crowd

from filtering.engine.core.data import Action, Floats, Histories, ImplicitFeedback, TrainingData
from filtering.engine.core.holdout import before, start_of
from filtering.engine.core.model import best
from filtering.engine.hybrid import Hybrid, tuning
from filtering.engine.hybrid.algebra import gram
from filtering.engine.hybrid.ease import ease
from filtering.evaluation import dated, metrics, movielens
from filtering.evaluation.dated import Cut
from filtering.evaluation.rivals import RIVALS
from movierec.catalogue.readers.rows import Problems

LESS_KNOWN = 100_000  # votes
Scores = Callable[[Cut], Floats]  # people × films


def as_viewings(histories: Histories) -> Histories:
    actions = np.full(len(histories.films), Action.VIEWING)
    viewings = ImplicitFeedback(histories.members, histories.films, actions, histories.times)
    return replace(histories.where(histories.stars < 0), implicit=viewings)


def cross_validated(tables: list[Floats], starless: bool = False) -> Scores:
    def scores(cut: Cut) -> Floats:
        arrays, known = Hybrid.fit(cut.train).arrays, cut.known
        known = as_viewings(known) if starless else known
        by_fold = np.array([Hybrid({**arrays, "weights": table}).score(known) for table in tables])
        return by_fold[cut.people % defaults.FOLDS, np.arange(len(known))]

    return scores


def ndcg(scores: Floats, hits: np.ndarray, n: int) -> float:
    return metrics.ndcg(hits[best(scores[None], n).films], hits.sum(keepdims=True))[0]


def show(label: str, site: TrainingData, scores_at: Scores, some_cuts: Iterable[Cut]) -> None:
    found = defaultdict(list)
    for cut in some_cuts:
        years, scores, hits = (
            cut.train.content.years,
            scores_at(cut),
            cut.hits.matrix().toarray() > 0,
        )
        less_known = ~(site.content.votes[site.content.years <= years.max()] >= LESS_KNOWN)
        scores[cut.known.members, cut.known.films] = -np.inf
        for own, liked in zip(scores, hits, strict=True):
            found["@10"].append(ndcg(own, liked, 10))
            found["@100"].append(ndcg(own, liked, 100))
            found["newest in 20"].append(np.mean(years[best(own[None], 20).films] == years.max()))
            if (liked & less_known).sum() >= 2:
                lesser = np.where(less_known, own, -np.inf)
                found["less known"].append(ndcg(lesser, liked & less_known, 100))
        for one, other in combinations(range(len(hits)), 2):
            if (both := hits[one] & hits[other]).any():
                figure = ndcg(scores[one] + scores[other], both, 10)
                found["pairs"].append(figure)
                found["pairs at 2025"] += [figure] * int(years.max() == 2024)
    print(
        f"  {label:34}", *(f"{k} {np.mean(v):.3f}" for k, v in found.items()), sep="  ", flush=True
    )


def show_stars(label: str, site: TrainingData, some_cuts: Iterable[Cut]) -> None:
    found = []
    for cut in some_cuts:
        year, model = cut.train.content.years.max() + 1, Hybrid.fit(cut.train)
        later = before(site.of_films(site.content.years < year).histories, start_of(year + 1))
        later = later.where(later.times >= start_of(year)).take(cut.people)
        for row in np.flatnonzero(later.counts >= 10):
            own = later.take([row])
            stars = model.predict(cut.known, np.full(len(own.films), row), own.films).stars
            average = np.nan_to_num(cut.train.content.average_ratings[own.films], nan=6)
            correlations = [spearmanr(guess, own.stars)[0] for guess in (stars, average)]
            found.append([*correlations, np.sqrt(np.mean(np.square(stars - own.stars)))])
    print("  {:34}  stars {:.3f}, IMDb {:.3f}, RMSE {:.3f}".format(label, *np.nanmean(found, 0)))


def crowd_rivals(site: TrainingData, folder: Path) -> dict[str, Scores]:
    """EASE and implicit's ALS on the crowd's own ratings."""
    from implicit.als import AlternatingLeastSquares

    films, ratings = movielens.read_release(folder / "crowd.zip", Problems())
    crowd = movielens.histories_of(ratings, movielens.Index(list(films)))
    places = read_diaries(folder)[1].positions([film.imdb_id for film in films.values()])
    als = AlternatingLeastSquares(factors=64, iterations=10, random_state=0)
    als.fit(crowd.matrix(crowd.stars / 5), show_progress=False)
    together = gram(crowd.matrix(crowd.stars / 5))

    def rival(score: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Scores:
        def scores(cut: Cut) -> Floats:
            last = cut.train.content.years.max()
            kept = np.flatnonzero(
                (places >= 0) & (site.content.years[places] <= last - YEARS_BEHIND)
            )
            columns = (np.cumsum(site.content.years <= last) - 1)[places[kept]]
            result = np.full((len(cut.known), cut.known.n_films), -9, dtype=np.float32)
            result[:, columns] = score(cut.known.matrix()[:, columns].toarray() / 5, kept)
            return result

        return scores

    def by_als(known: np.ndarray, kept: np.ndarray) -> np.ndarray:
        factors = als.item_factors[kept]
        return (
            np.linalg.solve(factors.T @ factors + np.eye(64) / 100, (known @ factors).T).T
            @ factors.T
        )

    return {
        "EASE on the crowd": rival(lambda known, kept: known @ ease(together[kept][:, kept], 5000)),
        "ALS on the crowd": rival(by_als),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rivals", action="store_true", help="run only the rivals")
    options = parser.parse_args()
    site = load_diaries(folder := options.folder)
    if options.rivals:
        for setting in ("alone", "community"):
            for name in ("ease", "most-votes", "most-liked", "chart"):
                result = dated.judge(RIVALS[name], cuts(site, setting))
                print(setting, name, *(f"{each.value:.3f}" for each in result.figures.values()))
        for label, scores in crowd_rivals(site, folder).items():
            show(label, site, scores, cuts(site, "bare"))
        return
    crowded = with_crowd(site, folder)
    sources = defaults.diary_sources(site, crowded)
    for kind, data in {"with_votes": site, "with_crowd": crowded}.items():
        fitted = defaults.fold_tables(sources[kind], *defaults.learn(sources[kind], kind), kind)
        tables = [tuning.with_less_newness(table, defaults.CONFIG) for table in fitted]
        print(kind)
        for setting in ("bare", "community"):
            show(setting, site, cross_validated(tables), cuts(data, setting))
            show(
                f"{setting}, newness as fitted", site, cross_validated(fitted), cuts(data, setting)
            )
        show("bare, viewings for stars", site, cross_validated(tables, True), cuts(data, "bare"))
        rough = cuts(defaults.coarse(data), "bare")
        show("bare, coarse fame and no average", site, cross_validated(tables), rough)
        show_stars("bare", site, cuts(data, "bare"))
    for release in ("ml-1m", "ml-latest-small"):
        small = cuts(with_crowd(site, folder, release), "bare")
        print(
            release, "is used at", sum(Hybrid.fit(c.train).graph.has_crowd for c in small), "cuts"
        )


if __name__ == "__main__":
    main()
