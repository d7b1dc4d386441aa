"""Guessing some numbers for a film, from the films for which they are known.

The guess is a ridge regression from a film's facts and plot, plus what the films that share its
people were wrongly guessed by.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Floats
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import GuessConfig
from filtering.engine.hybrid.films import COLUMNS, OLDEST, FilmVectors
from movierec.core.encoder import DIMENSIONS, INT8_SCALE


class Guesser(NamedTuple):
    coefficients: Floats  # inputs × numbers
    errors: Floats  # films × numbers, each times its film's trust
    trust: Floats  # (films,): from 0 where nothing is known to 1

    @classmethod
    def learn(cls, inputs: Floats, known: Floats, trust: Floats, config: GuessConfig) -> Guesser:
        films = np.flatnonzero(trust)
        weighted, ridge = inputs[films].T * trust[films], config.ridge * np.eye(inputs.shape[1])
        coefficients = np.linalg.solve(weighted @ inputs[films] + ridge, weighted @ known[films])
        errors = (known - inputs @ floats(coefficients)) * trust[:, None]
        return cls(floats(coefficients), floats(errors), trust)

    def guess(
        self,
        inputs: Floats,
        links: sparse.csr_array,
        by_link: sparse.csr_array,
        config: GuessConfig,
    ) -> Floats:
        """For films with these inputs and links. `by_link` has the films that were learned from."""
        used = np.unique(links.indices)
        others = by_link[used]
        means = others @ self.errors / (others @ self.trust + config.link_damping)[:, None]
        return floats(inputs @ self.coefficients + config.link_share * (links[:, used] @ means))


def inputs_of(films: FilmVectors, content: Content, newest: float, config: GuessConfig) -> Floats:
    """A crowd knows no film newer than itself, so a guess must not lean on newness."""
    fame, acclaim = films.column("fame"), films.column("acclaim")
    age = np.log((newest - content.years).clip(config.youngest, OLDEST)) - 3
    terms: list[np.ndarray] = [
        np.full_like(fame, 10),
        fame,
        fame**2 / 4,
        acclaim,
        acclaim**2,
        fame * acclaim / 2,
    ]
    terms += [films.has_average, films.has_votes, age, age**2, age**3, age * fame / 2]
    plots = np.zeros((len(age), DIMENSIONS), np.int8) if content.plots is None else content.plots
    blocks = [floats(terms).T, films.vectors[:, COLUMNS["categories"]]]
    return np.hstack([*blocks, plots * np.float32(config.plot_scale / INT8_SCALE)])
