"""Comparing plots by their sentence vectors, which are kept as bytes."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from filtering.engine.core.data import Floats, Ints
from movierec.core.encoder import INT8_SCALE

SAMPLE = 500  # films that stand for the catalogue
BLOCK = 256  # rows, which as floats stay in the processor's cache


def cosines(plots: NDArray[np.int8], vectors: Floats) -> Floats:
    """films × vectors. A film with no plot vector gets the mean of the others."""
    columns = np.ascontiguousarray(np.atleast_2d(vectors).T, dtype=np.float32) / INT8_SCALE
    result = np.empty((len(plots), columns.shape[1]), dtype=np.float32)
    for start in range(0, len(plots), BLOCK):
        block = slice(start, start + BLOCK)
        np.matmul(plots[block].astype(np.float32), columns, out=result[block])
    unknown = ~result.any(axis=1)
    result[unknown] = result.sum(axis=0) / max(len(plots) - unknown.sum(), 1)
    return result


def centred_plots(plots: NDArray[np.int8], films: Ints) -> Floats:
    """What sets each of these films' plots apart from the usual one."""
    usual = plots[:: max(len(plots) // SAMPLE, 1)].mean(axis=0, dtype=np.float32)
    return (plots[films] - usual) * plots[films].any(axis=1, keepdims=True) / INT8_SCALE


def mean_plot(plots: NDArray[np.int8], films: Ints) -> Floats:
    return centred_plots(plots, films).mean(axis=0)
