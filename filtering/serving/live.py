"""Trained models as each process holds them."""

from __future__ import annotations

import logging
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from filtering.engine.core.arrays import pack, unpack
from filtering.engine.core.data import ABSENT, Content, Histories, Index, Ints
from filtering.engine.core.model import Arrays, Model
from filtering.engine.registry import model_class
from filtering.models import TrainingRun
from filtering.serving.assignment import ServingRun, serving
from filtering.training import store
from filtering.training.loading import Site, load_content, load_histories
from movierec.movies.models import Movie
from movierec.movies.queries import catalogue_version

logger = logging.getLogger(__name__)

MODEL_PREFIX = "model/"
MOST_NEW_FILMS = 2000
MODELS_HELD = 2  # the live one and its challenger
RETRY_SECONDS = 10


@dataclass(frozen=True)
class NewFilms:
    """Films listed since the training, which the model knows only by their features."""

    films: Index
    content: Content


class LiveModel:
    """A run's model, with the ids behind its rows and columns."""

    def __init__(self, run: TrainingRun) -> None:
        assert run.manifest is not None
        self._arrays = arrays = store.load(run.key, run.manifest)
        self._path = store.local_path(run.key)
        self._stamp = _stamp(self._path)
        self._data_at = run.data_at
        self._new_films: tuple[object, NewFilms | None] = (None, None)
        self.run_id = run.pk
        self.films = Index(arrays["film_ids"])
        self.features = Index(arrays["feature_ids"])
        self.raters = Index(arrays["rater_ids"])
        self.popularity: Ints = arrays["popularity"]
        self.model: Model = model_class(run.model_name)(
            {
                label.removeprefix(MODEL_PREFIX): array
                for label, array in arrays.items()
                if label.startswith(MODEL_PREFIX)
            }
        )

    @cached_property
    def content(self) -> Content:
        arrays = self._arrays
        return Content(unpack(arrays, "features"), arrays["kinds"], arrays["years"])

    def histories(self, people: Index) -> Histories:
        return load_histories(people, films=self.films, features=self.features, raters=self.raters)

    def new_films(self) -> NewFilms | None:
        seen, new = self._new_films
        if (version := catalogue_version()) != seen:
            changed = Movie.objects.listed().filter(changed_at__gte=self._data_at)
            ids = np.array(changed.order_by("-pk").values_list("pk", flat=True)[:MOST_NEW_FILMS])
            movies = Movie.objects.filter(pk__in=ids[self.films.positions(ids) == ABSENT].tolist())
            new = None
            if movies.exists():
                new = NewFilms(*load_content(movies, self.features, self.content.kinds))
            self._new_films = (version, new)
        return new

    def intact(self) -> bool:
        """Whether the mapped file is untouched. Reading one that has shrunk kills the process."""
        return _stamp(self._path) == self._stamp


def arrays_to_store(model: Model, site: Site) -> Arrays:
    """What `LiveModel` reads back."""
    content = site.data.content
    return {
        **{MODEL_PREFIX + label: array for label, array in model.arrays.items()},
        **pack("features", content.features),
        "kinds": content.kinds,
        "years": content.years,
        "popularity": site.data.histories.popularity,
        "film_ids": site.films.ids,
        "feature_ids": site.features.ids,
        "rater_ids": site.raters.ids,
    }


def live_model() -> LiveModel | None:
    """None before the first training, and while the model's file can't be read."""
    return model_of(serving().live)


_held: dict[str, LiveModel] = {}
_failed_at: dict[str, float] = {}
_loading = threading.Lock()


def model_of(run: ServingRun | None) -> LiveModel | None:
    if run is None or run.damaged:
        return None
    with _loading:
        model = _held.pop(run.key, None)
        if not (model and model.intact()):
            model = _load(run)
        if model:
            _held[run.key] = model
        for key in list(_held)[:-MODELS_HELD]:
            del _held[key]
    return model


def _load(run: ServingRun) -> LiveModel | None:
    if time.monotonic() < _failed_at.get(run.key, -RETRY_SECONDS) + RETRY_SECONDS:
        return None
    row = TrainingRun.objects.filter(pk=run.id, manifest__isnull=False)
    if not (stored := row.first()):
        return None
    try:
        return LiveModel(stored)
    except store.ModelDamaged as error:
        logger.error("%s; a new model will be trained", error)
        row.update(damaged=True)
    except Exception:
        logger.exception("The model store can't be read")
        _failed_at[run.key] = time.monotonic()
    return None


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
