"""The linear algebra behind the model, in float32."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.linalg import lapack

from filtering.engine.core.data import Floats
from filtering.engine.hybrid.threads import in_parallel

STRIP = 256
GRAM_ROWS = 2048
POWER_STEPS = 3


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float32)


def unit(rows: Floats) -> Floats:
    """Rows of length 1, or of zeros."""
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + np.float32(1e-12))[:, None]


def gram(matrix: sparse.csr_array) -> Floats:
    """matrixᵀ · matrix. Only the lower half is summed, so put the fullest columns first."""
    width = matrix.shape[1]
    result = np.zeros((width, width), dtype=np.float32)

    def add_strip(job: tuple[sparse.csr_array, int]) -> None:
        columns, start = job
        strip = columns[start : start + STRIP].T.toarray(order="C")
        result[start:, start : start + STRIP] += columns[start:] @ strip

    for first in range(0, matrix.shape[0], GRAM_ROWS):
        columns = matrix[first : first + GRAM_ROWS].T.tocsr()
        in_parallel(add_strip, [(columns, start) for start in range(0, width, STRIP)])
    return _mirror_lower(result)


def inverse(matrix: Floats, ridge: Floats | float) -> Floats:
    """(matrix + diag(ridge))⁻¹ for a Gram matrix, by Cholesky."""
    result = matrix.copy()
    if not len(result):
        return result
    result[np.diag_indices_from(result)] += ridge
    # The transpose is the same matrix in LAPACK's own layout, which spares two copies.
    factor, failed = lapack.spotrf(result.T, clean=False, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The ridge is too weak for float32.")
    return _mirror_lower(lapack.spotri(factor, overwrite_c=True)[0].T)


def leading_directions(matrix: sparse.csr_array, rank: int) -> tuple[Floats, Floats]:
    """The first right singular vectors (columns × rank) and values, by subspace iteration.

    Both are padded with zeros when the matrix has a lower rank.
    """
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], rank), dtype=np.float32)
    for _ in range(POWER_STEPS):
        basis = matrix.T @ (matrix @ basis)
        rotation, lengths = _principal_axes(basis)
        basis = basis @ (rotation / np.where(lengths > 0, lengths, np.inf))
    rotation, values = _principal_axes(matrix @ basis)
    return basis @ rotation * (values > 0), values


def _principal_axes(rows: Floats) -> tuple[Floats, Floats]:
    wide = rows.astype(np.float64)
    squares, axes = np.linalg.eigh(wide.T @ wide)
    squares = np.where(squares > 1e-10 * squares[-1], squares, 0)
    return floats(axes[:, ::-1]), floats(np.sqrt(squares[::-1]))


def _mirror_lower(matrix: Floats) -> Floats:
    for start in range(0, len(matrix), STRIP):
        end = start + STRIP
        corner = np.tril(matrix[start:end, start:end])
        matrix[start:end, start:end] = corner + np.tril(corner, -1).T
        matrix[start:end, end:] = matrix[end:, start:end].T
    return matrix
