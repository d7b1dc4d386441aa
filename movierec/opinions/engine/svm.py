"""Linear support vector machines, one class against the rest."""

from typing import TypeAlias

import numpy as np
from scipy import optimize, sparse

from movierec.opinions.engine.vocabulary import Floats, Ints

Matrix: TypeAlias = sparse.csr_array | Floats


def fit_svm(
    features: Matrix,
    labels: Ints,
    n_classes: int,
    cost: float | Floats,
    prior: Floats | None = None,
) -> Floats:
    """The weights, features × classes, that minimise ½‖w − prior‖² + cost × squared hinge loss.

    `cost` is the usual C, or one for each row. With a prior this is the adaptive SVM of Yang,
    Yan and Hauptmann (2007), which adjusts a trained model without its training data.
    """
    weights = np.zeros((features.shape[1], n_classes), dtype=np.float32)
    if prior is not None:
        weights += prior
    signs = np.where(labels[:, None] == np.arange(n_classes), 1.0, -1.0)
    needed = 1 - signs * (features @ weights)
    costs = np.reshape(cost, (-1, 1))
    # A feature that no row has keeps its prior, so the solver needn't see it.
    used = np.flatnonzero(abs(features).sum(axis=0))
    present = features[:, used]

    def objective(flat: Floats) -> tuple[float, Floats]:
        change = flat.reshape(-1, n_classes)
        slack = np.maximum(0, needed - signs * (present @ change.astype(np.float32)))
        gradient = change - 2 * (present.T @ (costs * signs * slack).astype(np.float32))
        return flat @ flat / 2 + (costs * slack**2).sum(), gradient.ravel()

    if len(used):
        start = np.zeros(len(used) * n_classes)
        options = {"maxiter": 150, "ftol": 1e-6, "maxcor": 5}
        found = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        weights[used] += found.x.reshape(-1, n_classes)
    return weights
