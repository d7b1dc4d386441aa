"""The Diaries site, with its plots encoded, and with a crowd that is three years behind."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from filtering.crowd.reading import distil_release
from filtering.engine.core.data import Index, TrainingData
from filtering.evaluation import dated, diaries
from movierec.catalogue.readers.rows import Problems
from movierec.core.encoder import Encoder, as_int8, film_text
from movierec.movies.facts import Facts

YEARS_BEHIND = 3


@cache
def read_diaries(folder: Path) -> tuple[TrainingData, Index, list[Facts]]:
    return diaries.read(
        folder / "catalogue/films.csv", folder / "diaries/ratings.csv", folder / "ml-latest-small"
    )


def load_diaries(folder: Path) -> TrainingData:
    site, _ids, films = read_diaries(folder)
    texts = [
        film_text(f.plot, [*f.features.get("genre", ()), *f.features.get("keyword", ())])
        for f in films
    ]
    saved = Path(tempfile.gettempdir(), f"plots-{crc32(str(texts).encode()):x}.npy")
    if not saved.exists():
        with ThreadPoolExecutor(2) as pool:
            halves = pool.map(Encoder(), [texts[: len(texts) // 2], texts[len(texts) // 2 :]])
            np.save(saved, as_int8(np.vstack(list(halves))))
    return replace(site, content=replace(site.content, plots=np.load(saved)))


def with_crowd(site: TrainingData, folder: Path, release: str = "crowd.zip") -> TrainingData:
    """A film that has no IMDb id is found by its title and year."""
    _site, ids, films = read_diaries(folder)
    crowd = distil_release(folder / release, Problems())
    by_title = {(film.title, film.year): pk for film, pk in zip(films, ids.ids, strict=True)}
    places = ids.positions([f.imdb_id or by_title.get((f.title, f.year), 0) for f in crowd.films])
    rows = np.zeros((len(ids), crowd.rows.shape[1]), dtype=np.float32)
    rows[places[places >= 0]] = crowd.rows[places >= 0]
    return replace(site, content=replace(site.content, crowd=rows))


def cuts(site: TrainingData, setting: dated.Setting) -> Iterator[dated.Cut]:
    for cut in dated.diaries(site, setting):
        content = cut.train.content
        if content.crowd is not None:
            known = content.years <= content.years.max() - YEARS_BEHIND
            content = replace(content, crowd=content.crowd * known[:, None])
        yield cut._replace(train=replace(cut.train, content=content))
