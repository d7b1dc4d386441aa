"""Asking in words: accuracy by five-fold cross-validation, and the built-in weights.

    python -m benchmarks.asking DATA/asking [--write] [--rival] [--short]

It uses the site in MOVIEREC_HOME, on which `movierec ask` must have been run once.
"""

import argparse
import csv
import json
import os
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import django
import numpy as np
from scipy.optimize import minimize

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")
django.setup()

from django.contrib.auth.models import AnonymousUser  # noqa: E402

from filtering.asking import ranking  # noqa: E402
from filtering.evaluation import metrics  # noqa: E402
from filtering.queries import Recommender  # noqa: E402
from filtering.serving.eligibility import ids_of  # noqa: E402
from filtering.serving.model_answer import ModelAnswer  # noqa: E402
from filtering.serving.model_cache import live_model  # noqa: E402
from movierec.catalogue.encoding.loading import load  # noqa: E402
from movierec.movies.models import Movie  # noqa: E402

FOLDS = 5
LAST_YEAR = {"requests": 2020, "descriptions": 9999}  # The requests were made in 2020.
SIGNALS = [
    *("fame", "fame_squared", "acclaim", "age", "words", "rooted_words", "examples", "named"),
    *("genre", "country", "name", "too_early", "too_late", "meaning", "usual_memory"),
    *("usual_request", "first_facts", "first_plots"),
]
START = {"fame": 0.5, "words": 2, "meaning": 0.7, "examples": 0.7, "genre": 0.7, "name": 2}
RIDGE = 2.0


@dataclass
class Case:
    source: str
    fold: int
    table: str
    values: np.ndarray  # candidates × signals
    fixed: np.ndarray  # what the signals that aren't learned add
    hits: np.ndarray
    wanted: int


def read(folder: Path, source: str) -> list[tuple[str, list[int]]]:
    with (folder / f"{source}.csv").open() as file:
        rows = [list(row.values()) for row in csv.DictReader(file)]
    return [(text, [int(each[2:]) for each in ids.split("|")]) for text, ids in rows]


def cases(folder: Path, tables: dict[str, dict[str, float]], encoder: bool) -> list[Case]:
    model, found = live_model(), []
    assert model
    imdb = dict(Movie.objects.values_list("pk", "imdb_id"))
    imdb_ids = np.array([imdb[pk] for pk in model.films.ids.tolist()])
    for source, last_year in LAST_YEAR.items():
        for n, (text, wanted) in enumerate(read(folder, source)):
            answer = ModelAnswer(text, model)
            ranker, allowed = answer.ranker, model.content.years <= last_year
            ranker.encode = ranker.encode if encoder else None
            if answer.narrows:
                allowed &= np.isin(model.films.ids, ids_of(answer.narrow(Movie.objects.all(), [])))
            films, signals = ranker.candidates(allowed, tables.get(ranker.table, START))
            values = np.array([signals.get(name, 0.0 * films) for name in SIGNALS], "f").T
            fixed = ranker.total(signals, {})
            hits = np.isin(imdb_ids[films], wanted)
            found.append(Case(source, n % FOLDS, ranker.table, values, fixed, hits, len(wanted)))
    return found


def fit(found: list[Case]) -> np.ndarray:
    """Each question counts as the root of its number of hits."""
    size = ranking.CANDIDATES
    found = [case for case in found if case.hits.any() and len(case.hits) == size]
    values, fixed = np.array([c.values for c in found]), np.array([c.fixed for c in found])
    hits = np.array([case.hits / case.hits.sum() ** 0.5 for case in found], "f")
    prior = np.array([START.get(name, 0) for name in SIGNALS])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ weights.astype("f") + fixed
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        errors = np.exp(scores) * hits.sum(axis=1, keepdims=True) - hits
        gradient = errors.ravel() @ values.reshape(-1, len(SIGNALS)) + RIDGE * (weights - prior)
        penalty = RIDGE / 2 * np.square(weights - prior).sum()
        return penalty - (hits * scores).sum(dtype=float), gradient

    return minimize(loss, prior, jac=True, method="L-BFGS-B").x


def learn(found: list[Case]) -> dict[str, np.ndarray]:
    by_task = {"request": "requests", "description": "descriptions"}
    return {
        table: fit([case for case in found if case.source == by_task[table.partition(",")[0]]])
        for table in sorted({case.table for case in found})
    }


def ndcg(hits: np.ndarray, wanted: int, n: int) -> float:
    """A list that is shorter than n counts as missing the rest."""
    first = np.pad(hits, (0, n))[None, :n]
    return metrics.ndcg(first, np.array([wanted]))[0]


def report(found: list[Case]) -> None:
    figures: dict[str, list[list[float]]] = {source: [] for source in LAST_YEAR}
    for fold in range(FOLDS):
        tables = learn([case for case in found if case.fold != fold])
        for case in (case for case in found if case.fold == fold):
            hits = case.hits[np.argsort(-(case.values @ tables[case.table] + case.fixed))][:100]
            row = [ndcg(hits, case.wanted, n) for n in (10, 100)]
            figures[case.source].append([*row, hits[:10].any(), case.table[:4] == case.source[:4]])
    for source, rows in figures.items():
        labels = ["nDCG@10", "@100", "a hit in the top ten", "taken for what it is"]
        means = zip(labels, np.mean(rows, axis=0), strict=True)
        print(f"  {source}:", ", ".join(f"{label} {mean:.3f}" for label, mean in means), flush=True)


def short_questions(folder: Path) -> dict[str, list[tuple[str, list[int]]]]:
    """MovieLens's tags with the films that people gave them to, and each request's title."""
    release, tagged = folder.parent / "ml-latest-small", defaultdict(set)
    with (release / "links.csv").open() as links, (release / "tags.csv").open() as tags:
        imdb = {row["movieId"]: int(row["imdbId"]) for row in csv.DictReader(links)}
        for row in csv.DictReader(tags):
            tagged[row["tag"].lower()].add(imdb[row["movieId"]])
    known = set(Movie.objects.values_list("imdb_id", flat=True))
    found = [(tag, sorted(films & known)) for tag, films in tagged.items()]
    return {
        "titles": [(re.split(r"(?<=[.?!]) ", t)[0], ids) for t, ids in read(folder, "requests")],
        "tags of several films": [case for case in found if len(case[1]) > 1],
        "tags of one film": [case for case in found if len(case[1]) == 1],
    }


def report_short(folder: Path) -> None:
    model = live_model()
    assert model
    imdb = dict(Movie.objects.values_list("pk", "imdb_id"))
    for source, questions in short_questions(folder).items():
        movies, figures = Movie.objects.filter(year__lte=2020 if source == "titles" else 2018), []
        for text, wanted in questions:
            if (answer := ModelAnswer(text, model)).question.is_short and answer.ranks:
                ids = answer.best(answer.narrow(movies, []), 10, None, narrowed=True)
                figures.append(ndcg(np.isin([imdb[pk] for pk in ids], wanted), len(wanted), 10))
        print(f"{len(figures)} {source}: nDCG@10 {np.mean(figures):.3f}", flush=True)


def race(folder: Path) -> None:
    """Against bm25s and the encoder added together, with both indexes built beforehand."""
    import bm25s

    model, encode, visitor = live_model(), load(), Recommender(AnonymousUser())
    assert model and model.content.plots is not None
    texts = Movie.objects.with_ids(model.films.ids.tolist()).order_by("pk")
    texts = [f"{title} {plot}" for title, plot in texts.values_list("title", "plot")]
    rival, plots = bm25s.BM25(), model.content.plots.astype("f")
    rival.index(bm25s.tokenize(texts, stopwords="en", show_progress=False), show_progress=False)

    def script(text: str) -> object:
        words = bm25s.tokenize(text, stopwords="en", return_ids=False, show_progress=False)[0]
        return np.argsort(-(rival.get_scores(words) / 10 + plots @ encode([text])[0] / 400))[:10]

    for source in LAST_YEAR:
        times = []
        for text, _ in read(folder, source)[:186]:
            started, _, middle = time.perf_counter(), script(text), time.perf_counter()
            visitor.answer_ids(text, 10)
            times.append([middle - started, time.perf_counter() - middle])
        print(source, "script, movierec: {:.1f} ms, {:.1f} ms".format(*1000 * np.median(times, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the built-in weights")
    parser.add_argument("--rival", action="store_true", help="only time the answers")
    parser.add_argument("--short", action="store_true", help="only score short questions")
    options = parser.parse_args()
    if options.short:
        return report_short(options.folder)
    if options.rival:
        return race(options.folder)
    tables = dict(ranking.built_in_weights())  # They choose the candidates.
    for encoder in (True, False):
        print("With the encoder" if encoder else "Without it")
        report(found := cases(options.folder, tables, encoder))
        for table, weights in learn(found).items():
            tables[table] = dict(zip(SIGNALS, weights.round(2).tolist(), strict=True))
    if options.write:
        ranking.WEIGHTS.write_text(json.dumps(tables, indent=2) + "\n")
    return None


if __name__ == "__main__":
    main()
