"""What a borrowed crowd says of each film, with a guess for the films that it lacks."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from filtering.engine.core.data import Content, Floats
from filtering.engine.core.model import Arrays
from filtering.engine.hybrid.algebra import floats
from filtering.engine.hybrid.config import CROWD_STARS, CROWD_TASTES, HybridConfig
from filtering.engine.hybrid.films import COLUMNS, FilmVectors, describe, votes_or_guess
from filtering.engine.hybrid.guessing import Guesser, inputs_of

# The columns of a film's row: its number of ratings, its stars above the mean, and two vectors.
COUNT, BIAS = 0, 1
STARS = slice(2, 2 + CROWD_STARS)
TASTES = slice(STARS.stop, STARS.stop + CROWD_TASTES)
TYPICAL_LOG_COUNT = 7.0  # `crowd_fame` is 0 here. Any other origin would give the same order.


def uses_crowd(content: Content, config: HybridConfig) -> bool:
    """An old or a small crowd would have to guess for most of the films that people watch."""
    if content.crowd is None:
        return False
    exposure = votes_or_guess(content, 0, config.facts) ** config.facts.exposure_power
    known = _trust(content, config) @ exposure
    return bool(known > config.crowd.least_coverage * exposure.sum())


def learn_rows(content: Content, arrays: Arrays, config: HybridConfig) -> tuple[Floats, Arrays]:
    """Each film's row, with its count as a logarithm, and the arrays that `guess_rows` needs."""
    assert content.crowd is not None
    films, trust = describe(content, arrays, config.facts), _trust(content, config)
    known = floats(np.column_stack([np.log1p(content.crowd[:, COUNT]), content.crowd[:, BIAS:]]))
    inputs = inputs_of(films, content, arrays["newest_year"][0], config.guess)
    guesser = Guesser.learn(inputs, known, trust, config.guess)
    rows = guesser.guess(inputs, films.links, films.links.T.tocsr(), config.guess)
    learned = {f"crowd_{name}": array for name, array in guesser._asdict().items()}
    return rows + trust[:, None] * (known - rows), learned


def guess_rows(
    content: Content, arrays: Arrays, by_link: sparse.csr_array, config: HybridConfig
) -> Floats:
    """For films that were added after the training."""
    films = describe(content, arrays, config.facts)
    guesser = Guesser._make(arrays[f"crowd_{name}"] for name in Guesser._fields)
    inputs = inputs_of(films, content, arrays["newest_year"][0], config.guess)
    return guesser.guess(inputs, films.links, by_link, config.guess)


def with_rows(films: FilmVectors, rows: Floats) -> FilmVectors:
    vectors = np.hstack([films.vectors, rows[:, STARS], rows[:, TASTES]])
    vectors[:, COLUMNS["crowd_fame"].start] = rows[:, COUNT] - TYPICAL_LOG_COUNT
    return films._replace(vectors=vectors)


def _trust(content: Content, config: HybridConfig) -> Floats:
    assert content.crowd is not None
    counts = content.crowd[:, COUNT]
    return floats(counts / (counts + config.crowd.damping))
