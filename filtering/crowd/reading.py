"""Reading a MovieLens release into a row for each film, in little memory."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from filtering.engine.core.data import Floats, Histories, Index
from filtering.engine.hybrid import distilling
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import DistillingConfig
from movierec.catalogue.readers.movielens import open_release, read_films
from movierec.catalogue.readers.ratings import read_ratings
from movierec.catalogue.readers.rows import Problems
from movierec.movies.facts import Facts

CONFIG = DistillingConfig()
FEWEST_RATINGS = 5  # Fewer say nothing that a film's facts don't.


class Distilled(NamedTuple):
    name: str
    films: list[Facts]
    rows: Floats  # as `hybrid.crowd` lays them out
    ratings: int
    raters: int


def distil_release(
    path: Path, problems: Problems, progress: Callable[[float], None] = lambda share: None
) -> Distilled:
    """Raises FileError."""
    with open_release(path) as release:
        release.files.pop("tags", None)
        films = read_films(release, problems)
        index, blocks = Index(list(films)), []
        with release.table("ratings") as table:
            for block in read_ratings(table, films, problems):
                ids, own = np.unique(block["rater"], return_inverse=True)
                positions = index.positions(block["film"]).astype(np.int32)
                latest = np.zeros(len(ids), dtype=np.uint32)
                np.maximum.at(latest, own, block["time"])
                stars = block["half_stars"].copy()
                blocks.append(_Block(ids, latest, own.astype(np.int32), positions, stars))
                progress(table.text.buffer.tell() / release.files["ratings"].size)
            if not blocks:
                raise problems.nothing_in(table.name, "ratings")
    raters = Index(np.unique(np.concatenate([block.rater_ids for block in blocks])))
    rows, rated = _distil(blocks, raters, len(films))
    kept = np.flatnonzero(rated >= FEWEST_RATINGS)
    facts = list(films.values())
    return Distilled(release.name, [facts[n] for n in kept], rows[kept], rated.sum(), len(raters))


class _Block(NamedTuple):
    """Nine bytes a rating."""

    rater_ids: np.ndarray
    latest: np.ndarray  # the time of each of those raters' last rating in the block
    raters: np.ndarray  # positions in `rater_ids`
    films: np.ndarray
    half_stars: np.ndarray


def _distil(blocks: list[_Block], raters: Index, n_films: int) -> tuple[Floats, np.ndarray]:
    """Each film's row, and its plain number of ratings."""
    places = [raters.positions(block.rater_ids) for block in blocks]
    latest, lengths = np.zeros((2, len(raters)), dtype=np.int64)
    for block, own in zip(blocks, places, strict=True):
        latest[own] = np.maximum(latest[own], block.latest)
        lengths[own] += np.bincount(block.raters)
    weights = distilling.rater_weights(latest, CONFIG)
    chosen = Index(distilling.choose_raters(lengths, weights, CONFIG))

    rated, (counts, sums), sample = np.zeros(n_films, np.int64), np.zeros((2, n_films)), []
    for block, own in zip(blocks, places, strict=True):
        weight, rows = weights[own][block.raters], chosen.positions(own)[block.raters]
        rated += np.bincount(block.films, minlength=n_films)
        counts += np.bincount(block.films, weight, n_films)
        sums += np.bincount(block.films, weight * block.half_stars / 2, n_films)
        sample.append([part[rows >= 0] for part in (rows, block.films, block.half_stars)])
    rows, films, half_stars = map(np.concatenate, zip(*sample, strict=True))
    histories = Histories.from_ratings(rows, films, half_stars / 2, shape=(len(chosen), n_films))
    means = (sums + sums.sum() / counts.sum()) / (counts + 1)
    return distilling.distil(histories, floats(counts), floats(means), CONFIG), rated
