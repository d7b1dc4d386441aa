"""A MovieLens folder as training data, without a database."""

from __future__ import annotations

import csv
import re
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse

from filtering.engine.data import Content, Histories, Index, TrainingData

Features = set[tuple[str, str]]


def load(folder: Path, metadata: Path | None = None) -> TrainingData:
    """Read ML-100K, ML-1M or a CSV release, and a CSV of directors, cast and plots."""
    if (folder / "u.data").exists():
        ratings = np.loadtxt(folder / "u.data")
        rows = [line.split("|") for line in _lines(folder / "u.item")]
        films = [(r[0], r[1], [str(i) for i, on in enumerate(r[5:]) if on == "1"]) for r in rows]
    else:
        if (folder / "ratings.dat").exists():
            ratings = np.loadtxt([x.replace("::", " ") for x in _lines(folder / "ratings.dat")])
            rows = [line.split("::") for line in _lines(folder / "movies.dat")]
        else:
            ratings = np.loadtxt(folder / "ratings.csv", delimiter=",", skiprows=1)
            with (folder / "movies.csv").open(encoding="utf-8") as file:
                rows = list(csv.reader(file))[1:]
        films = [(r[0], r[1], r[2].split("|")) for r in rows]
    films.sort(key=lambda film: int(film[0]))
    index = Index([int(film[0]) for film in films])
    years = [int(m[1]) if (m := re.search(r"\((\d{4})\)\s*$", f[1])) else 0 for f in films]
    features: list[Features] = [{("genre", genre) for genre in film[2]} for film in films]
    for found, year in zip(features, years, strict=True):
        if year:
            found.add(("decade", str(year // 10)))
    if metadata:
        with metadata.open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                found = features[int(index.positions(int(row["movieId"])))]
                found |= {("director", name) for name in row["directors"].split("|") if name}
                found |= {("cast", name) for name in row["cast"].split("|") if name}
                found |= {("word", word) for word in re.findall(r"\w{3,}", row["plot"].lower())}
    raters, members = np.unique(ratings[:, 0], return_inverse=True)
    histories = Histories.from_ratings(
        members,
        index.positions(ratings[:, 1]),
        ratings[:, 2],
        ratings[:, 3],
        shape=(len(raters), len(index)),
    )
    return TrainingData(histories, _content(features, years))


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="latin-1").strip().split("\n")


def _content(features: list[Features], years: list[int]) -> Content:
    names = sorted(Counter(name for found in features for name in found))
    column = {name: position for position, name in enumerate(names)}
    columns = [column[name] for found in features for name in sorted(found)]
    indptr = np.cumsum([0, *map(len, features)])
    matrix = sparse.csr_array(
        (np.ones(len(columns), dtype=np.float32), columns, indptr),
        shape=(len(features), len(names)),
    )
    return Content(matrix, np.array([kind for kind, _ in names]), np.array(years, dtype=np.int32))
