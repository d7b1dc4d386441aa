"""The trained graph: learning its arrays, and reading them back."""

from __future__ import annotations

from functools import cached_property, partial

import numpy as np
from scipy import sparse

from filtering.engine.core.arrays import unpack
from filtering.engine.core.data import Content, Floats, Ints, TrainingData
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats, gram
from filtering.engine.hybrid.content import COMMON, KINDS, Description, learn_vocabulary
from filtering.engine.hybrid.head import REFERENCE, head_size
from filtering.engine.hybrid.members import renumber
from filtering.engine.hybrid.order import learn_order
from filtering.engine.hybrid.stars import learn_star_axes
from filtering.engine.hybrid.taste import head_ratings, learn_kin, learn_taste, learn_verdicts
from filtering.engine.hybrid.threads import in_parallel
from filtering.engine.hybrid.traits import FEATURES, learn_biases, learn_traits


def number_films(popularity: Ints) -> tuple[Ints, Ints]:
    """The films by falling popularity, and each film's number in that order."""
    films = np.argsort(-popularity, kind="stable").astype(np.int32)
    return films, np.argsort(films).astype(np.int32)


def learn_graph(data: TrainingData, ridge: float, head: int | None = None) -> Arrays:
    popularity = data.histories.popularity
    films, numbers = number_films(popularity)
    head = head_size(popularity[films]) if head is None else head
    histories = renumber(data.histories, numbers)
    content = Content(data.content.features[films], data.content.kinds, data.content.years[films])
    arrays = {
        "films": films,
        "numbers": numbers,
        "years": floats(content.years),
        **learn_vocabulary(content),
    }
    ratings = head_ratings(histories, head)
    biases = learn_biases(histories)
    parts = [
        partial(learn_order, histories, head),
        partial(learn_traits, histories, biases, Description(content, arrays)),
        partial(learn_taste, ratings, gram(ratings), ridge),
        partial(learn_verdicts, histories, biases.residuals, head, ridge),
        partial(learn_kin, histories, head),
    ]
    for learned in in_parallel(lambda learn: learn(), parts):
        arrays |= learned
    return arrays | dict(learn_star_axes(arrays, popularity[films[:head]]))


class Graph:
    """Every array is in the model's own film numbers: `films[number]` is the film's position."""

    def __init__(self, arrays: Arrays) -> None:
        # Plain views, as every operation on NumPy's memory-map class pays for a Python call.
        self.arrays = {name: np.asarray(array) for name, array in arrays.items()}
        self.films = self.arrays["films"]
        self.numbers = self.arrays["numbers"]
        self.years = self.arrays["years"]
        self.traits = self.arrays["traits"]
        self.head = self.arrays["taste"].shape[1]
        self.reference = min(REFERENCE, self.head)

    @cached_property
    def genres(self) -> Floats:
        """films × common features: 1 where the film has the feature, and it is a genre."""
        kinds = self.arrays["feature_kinds"][self.arrays["common"]]
        is_genre = np.pad(kinds == KINDS.index("genre"), (0, COMMON - len(kinds)))
        return floats((self.traits[:, FEATURES] > 0) & is_genre)

    @cached_property
    def rare(self) -> sparse.csr_array:
        """films × features"""
        return unpack(self.arrays, "rare")

    @cached_property
    def rare_films(self) -> sparse.csr_array:
        """features × films"""
        return unpack(self.arrays, "rare_films")

    @cached_property
    def kin(self) -> sparse.csr_array:
        return unpack(self.arrays, "kin")

    def columns(self, extra: Ints | None) -> slice | Ints:
        """The films that `follow` gives for `extra`."""
        return slice(self.head) if extra is None else np.append(np.arange(self.reference), extra)
