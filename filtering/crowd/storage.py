"""A crowd's file: each film's IMDb and TMDB id, count, mean and vectors, in NumPy's .npz."""

import io
from collections.abc import Sequence

import numpy as np

from filtering.engine.core.data import ABSENT, Floats, Index
from filtering.models import Crowd
from movierec.movies.facts import Facts
from movierec.movies.models import Movie


def to_file(films: Sequence[Facts], rows: Floats) -> bytes:
    ids = np.array([[film.imdb_id or 0, film.tmdb_id or 0] for film in films], dtype=np.int32)
    file = io.BytesIO()
    np.savez(file, ids=ids, figures=rows[:, :2], vectors=rows[:, 2:].astype(np.float16))
    return file.getvalue()


def rows_for(films: Index, *, if_used: bool = False) -> Floats | None:
    """The crowd's row for each of these films, by their ids here. None if there is no crowd."""
    crowds = Crowd.objects.filter(used=True) if if_used else Crowd.objects.all()
    if (file := crowds.values_list("file", flat=True).first()) is None:
        return None
    stored = np.load(io.BytesIO(file))
    rows = np.hstack([stored["figures"], stored["vectors"]], dtype=np.float32)
    movies = Movie.objects.filter(is_series=False).values_list("pk", "imdb_id", "tmdb_id")
    ours = np.array([[each or 0 for each in row] for row in movies], np.int64).reshape(-1, 3)
    places = films.positions(ours[:, 0])
    found = np.zeros((len(films), rows.shape[1]), dtype=np.float32)
    for column in (1, 0):  # IMDb's id is the surer, so it comes last and overwrites.
        ids, firsts = np.unique(stored["ids"][:, column], return_index=True)
        at = Index(ids).positions(ours[:, 1 + column])
        both = (at != ABSENT) & (places != ABSENT) & (ours[:, 1 + column] > 0)
        found[places[both]] = rows[firsts[at[both]]]
    return found
