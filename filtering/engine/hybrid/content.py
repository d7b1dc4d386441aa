"""Films' features as numbers, the same way for trained films and for those added later."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Floats, Ints
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats, unit

COMMON = 32  # features that get a dense column each
ERAS = 14
ERA_WIDTH = 0.29  # in log years, so that recent films are told apart more finely than old ones
# How much each kind says about who will like a film. Any other kind counts as a keyword.
KIND_WEIGHTS = {"genre": 0.55, "director": 0.55, "cast": 0.9, "word": 0.65, "keyword": 0.4}
KINDS = list(KIND_WEIGHTS)
ERA_WEIGHT = 0.9
CAREER_WEIGHT = 0.5


def learn_vocabulary(content: Content) -> Arrays:
    films = floats(content.features.sum(axis=0))
    kinds = np.full(len(films), KINDS.index("keyword"), dtype=np.int8)
    for code, kind in enumerate(KINDS):
        kinds[content.kinds == kind] = code
    personal = np.isin(content.kinds, ["director", "cast", "word"])
    priority = np.where(content.kinds == "genre", 1e9, 0) + films
    common = np.argsort(-priority, kind="stable")
    common = common[~personal[common] & (films[common] > 0)][:COMMON]
    years = content.years[content.years > 0]
    return {
        "feature_films": films,
        "feature_kinds": kinds,
        "common": common,
        # A percentile, so that one mistyped year can't move every era.
        "newest": np.array([np.quantile(years, 0.995) if len(years) else 0], dtype=np.float32),
    }


class Description:
    """Some films' content, in terms of a trained vocabulary."""

    def __init__(self, content: Content, vocabulary: Arrays) -> None:
        self.features = content.features
        self.years = content.years
        self.vocabulary = vocabulary

    @cached_property
    def common(self) -> Floats:
        """films × COMMON: genres, decades and the like, in rows of unit length."""
        columns = self.vocabulary["common"]
        result = np.zeros((len(self.years), COMMON), dtype=np.float32)
        result[:, : len(columns)] = self.features[:, columns].toarray()
        return unit(result)

    @cached_property
    def eras(self) -> Floats:
        """films × ERAS: soft bins of the film's age, or zeros for an unknown year."""
        ages = np.log(2 + np.maximum(self.vocabulary["newest"][0] - self.years, 0))
        distances = (np.minimum(ages, 5)[:, None] - np.log(2)) / ERA_WIDTH - np.arange(ERAS)
        bins = floats(np.maximum(1.5 - np.abs(distances), 0))
        return unit(bins) * (self.years > 0)[:, None]

    @cached_property
    def rare(self) -> sparse.csr_array:
        """films × features: the people and keywords that a member can be linked to."""
        result = self._weighted.copy()
        is_word = self._kinds == KINDS.index("word")
        result.data[is_word | np.isin(result.indices, self.vocabulary["common"])] = 0
        result.eliminate_zeros()
        return result

    @cached_property
    def design(self) -> sparse.csr_array:
        """Everything known about each film, for regressions. The last column is the intercept."""
        # How many other films its people have made says much about how widely a film is seen.
        others = np.maximum(self.vocabulary["feature_films"][self.features.indices] - 1, 0)
        careers = CAREER_WEIGHT * np.log1p(self._kind_totals(others))
        careers[:, KINDS.index("genre")] = 0
        sizes = CAREER_WEIGHT * np.log1p(self._kind_totals(np.ones_like(others)))
        dense = np.hstack([ERA_WEIGHT * self.eras, careers, sizes, np.full((len(sizes), 1), 3)])
        return sparse.hstack([self._weighted, sparse.csr_array(floats(dense))], format="csr")

    @cached_property
    def _kinds(self) -> Ints:
        return self.vocabulary["feature_kinds"][self.features.indices]

    @cached_property
    def _cells(self) -> Ints:
        films = np.repeat(np.arange(len(self.years)), np.diff(self.features.indptr))
        return films * len(KINDS) + self._kinds

    def _kind_totals(self, values: Floats) -> Floats:
        """films × kinds, from one value per stored feature."""
        sums = np.bincount(self._cells, values, len(self.years) * len(KINDS))
        return floats(sums).reshape(-1, len(KINDS))

    @cached_property
    def _weighted(self) -> sparse.csr_array:
        """TF-IDF in which each kind has a set length, so a long cast can't drown the director."""
        films = np.maximum(self.vocabulary["feature_films"][self.features.indices], 1)
        rarity = np.log1p(len(self.vocabulary["numbers"]) / films) + np.float32(1e-3)
        lengths = np.sqrt(self._kind_totals(np.square(rarity))).ravel()[self._cells]
        values = rarity / lengths * floats(list(KIND_WEIGHTS.values()))[self._kinds]
        parts = (values, self.features.indices, self.features.indptr)
        return sparse.csr_array(parts, shape=self.features.shape)
