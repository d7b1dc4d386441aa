"""A run's model together with the ids behind its rows and columns."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from filtering.asking.index import AskIndex
from filtering.engine.core.arrays import pack, unpack
from filtering.engine.core.data import ABSENT, Content, Floats, Histories, Index, Ints
from filtering.engine.core.model import Arrays, Model
from filtering.engine.registry import model_class
from filtering.models import TrainingRun
from filtering.serving.eligibility import ids_of
from filtering.training import model_files
from filtering.training.loading import SiteData
from filtering.training.texts import load_ask_index
from movierec.movies.models import Movie

MODEL_PREFIX, ASK_PREFIX = "model/", "ask/"
MOST_NEW_FILMS = 2000


class TrainedModel:
    def __init__(self, run: TrainingRun) -> None:
        assert run.manifest is not None
        self._arrays = arrays = model_files.load(run.key, run.manifest)
        self._path = model_files.local_path(run.key)
        self._stamp = _stamp(self._path)
        self._data_at = run.data_at
        self.run_id = run.pk
        self.films = Index(arrays["film_ids"])
        self.features = Index(arrays["feature_ids"])
        self.raters = Index(arrays["rater_ids"])
        self.fame: Ints = arrays["fame"]
        self.engine: Model = model_class(run.model_name)(self._arrays_under(MODEL_PREFIX))

    @cached_property
    def ask_index(self) -> AskIndex:
        return AskIndex(self._arrays_under(ASK_PREFIX))

    @cached_property
    def content(self) -> Content:
        arrays = self._arrays
        kinds = arrays["kind_names"][arrays["kind_codes"]]
        plots = np.asarray(arrays["plots"]) if "plots" in arrays else None
        return Content(unpack(arrays, "features"), kinds, arrays["years"], plots=plots)

    @cached_property
    def general_scores(self) -> Floats:
        """Each film's score for someone of whom nothing is known."""
        nobody = Histories.from_ratings([], [], [], shape=(1, len(self.films)))
        return self.engine.score(replace(nobody, rows=np.array([ABSENT])))[0]

    def similar(self, movie_id: int, n: int) -> list[int]:
        """Empty if the model doesn't know the film, or has no notion of similarity."""
        (position,) = self.films.positions([movie_id]).tolist()
        if position == ABSENT:
            return []
        return self.films.ids[self.engine.similar(position, n)].tolist()

    def new_film_ids(self) -> list[int]:
        """The films listed since the training, which the model can judge only by their facts."""
        changed = Movie.objects.recommendable().filter(changed_at__gte=self._data_at)
        ids = np.array(sorted(ids_of(changed)), dtype=np.int64)
        return ids[self.films.positions(ids) == ABSENT][-MOST_NEW_FILMS:].tolist()

    def intact(self) -> bool:
        """Whether the mapped file is untouched. Reading one that has shrunk kills the process."""
        return _stamp(self._path) == self._stamp

    def _arrays_under(self, prefix: str) -> Arrays:
        found = self._arrays.items()
        return {name.removeprefix(prefix): each for name, each in found if name.startswith(prefix)}


def arrays_to_store(model: Model, site: SiteData) -> Arrays:
    """What `TrainedModel` reads back."""
    content = site.data.content
    kind_names, kind_codes = np.unique(content.kinds, return_inverse=True)
    return {
        **{MODEL_PREFIX + label: array for label, array in model.arrays.items()},
        **{ASK_PREFIX + label: array for label, array in load_ask_index(site).items()},
        **({} if content.plots is None else {"plots": content.plots}),
        **pack("features", content.features),
        "kind_names": kind_names,
        "kind_codes": kind_codes.astype(np.int8),
        "years": content.years,
        "fame": _fame(site),
        "film_ids": site.films.ids,
        "feature_ids": site.features.ids,
        "rater_ids": site.raters.ids,
    }


def _fame(site: SiteData) -> Ints:
    """How well known each film is: by outside votes if most films have them, or else by ratings."""
    votes = site.data.content.votes
    if votes is not None and 2 * np.isfinite(votes).sum() > len(votes):
        return np.nan_to_num(votes).astype(np.int32)
    return site.data.histories.popularity.astype(np.int32)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
