"""Small array helpers that the methods share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from filtering.engine.core.data import Floats
from filtering.engine.core.model import BLOCK_CELLS, Arrays

CSR_PARTS = ("data", "indices", "indptr")


def pack(name: str, matrix: sparse.sparray) -> dict[str, NDArray[Any]]:
    """A sparse matrix as plain arrays, which can be saved without pickle."""
    csr = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    csr.sum_duplicates()
    parts = {f"{name}_{part}": getattr(csr, part) for part in CSR_PARTS}
    return parts | {f"{name}_shape": np.array(csr.shape)}


def unpack(arrays: Arrays, name: str) -> sparse.csr_array:
    parts = tuple(arrays[f"{name}_{part}"] for part in CSR_PARTS)
    return sparse.csr_array(parts, shape=tuple(arrays[f"{name}_shape"]))


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """top / bottom, and 0 where bottom is 0."""
    result = np.zeros(np.broadcast_shapes(np.shape(top), np.shape(bottom)), dtype=np.float32)
    return np.divide(top, bottom, out=result, where=np.not_equal(bottom, 0))


def z_scores(values: np.ndarray, least: float = 1e-6, most: float = np.inf) -> Floats:
    """With the standard deviation held between `least` and `most`."""
    centred = values - values.mean(dtype=np.float64)  # so that equal values give exactly 0
    return (centred / np.clip(values.std(), least, most)).astype(np.float32)


def block_rows(width: int) -> int:
    """How many rows of this width to work on at once."""
    return max(1, BLOCK_CELLS // max(1, width))


def blocks(rows: int, width: int) -> Iterator[NDArray[np.int64]]:
    step = block_rows(width)
    for start in range(0, rows, step):
        yield np.arange(start, min(start + step, rows))
