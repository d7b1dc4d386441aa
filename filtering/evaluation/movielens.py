"""A MovieLens release as training data, just as the site would hold it, without a database."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Histories, Index, TrainingData
from movierec.catalogue.readers.metadata import read_metadata
from movierec.catalogue.readers.movielens import open_release, read_films
from movierec.catalogue.readers.ratings import RATING, Ratings, read_ratings
from movierec.catalogue.readers.rows import Problems
from movierec.movies.facts import Facts


def load(
    path: Path, metadata: Path | None = None, problems: Problems | None = None
) -> TrainingData:
    """Read a folder or zip, and a CSV of directors, cast and plots.

    Bad rows are skipped, and noted in `problems`. Raises FileError for a file that is unusable.
    """
    problems = Problems() if problems is None else problems
    films, ratings = read_release(path, problems)
    if metadata:
        by_imdb = {facts.imdb_id: film for film, facts in films.items()}
        for entry in read_metadata(metadata, problems):
            film = by_imdb.get(entry.facts.imdb_id) if entry.source_id is None else entry.source_id
            if film in films:
                films[film] = films[film].corrected_by(entry.facts)
    content = content_of([facts.cleaned() for facts in films.values()])
    return TrainingData(histories_of(ratings, Index(list(films))), content)


def read_release(path: Path, problems: Problems) -> tuple[dict[int, Facts], Ratings]:
    with open_release(path) as release:
        films = read_films(release, problems)
        with release.table("ratings") as table:
            ratings = np.concatenate([np.empty(0, RATING), *read_ratings(table, films, problems)])
            if not len(ratings):
                raise problems.nothing_in(table.name, "ratings")
    return films, ratings


def content_of(films: Collection[Facts]) -> Content:
    described = [sorted(facts.all_features()) for facts in films]
    names = sorted({name for features in described for name in features})
    column = {name: position for position, name in enumerate(names)}
    columns = np.array([column[name] for features in described for name in features], np.int32)
    indptr = np.cumsum([0, *map(len, described)], dtype=np.int32)
    return Content(
        sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, indptr), shape=(len(films), len(names))
        ),
        np.array([kind for kind, _ in names], dtype=np.str_),
        np.array([facts.year or 0 for facts in films], dtype=np.int32),
        np.array([facts.votes for facts in films], dtype=np.float32),
        np.array([facts.outside_rating for facts in films], dtype=np.float32),
    )


def histories_of(ratings: Ratings, films: Index) -> Histories:
    raters = Index(np.unique(ratings["rater"]))
    histories = Histories.from_ratings(
        raters.positions(ratings["rater"]),
        films.positions(ratings["film"]),
        ratings["half_stars"] / np.float32(2),
        ratings["time"],
        shape=(len(raters), len(films)),
    )
    repeated = (np.diff(histories.films) == 0) & (np.diff(histories.members) == 0)
    if not repeated.any():
        return histories
    # Of two ratings of one film the later stands, then the higher, whatever the rows' order.
    pair = np.cumsum(np.append(True, ~repeated))
    order = np.lexsort((histories.stars, histories.times, pair))
    keep = np.zeros(len(order), dtype=bool)
    keep[order[np.append(~repeated, True)]] = True
    return histories.where(keep)
