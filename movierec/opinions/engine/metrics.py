"""How well a classifier did."""

from typing import NamedTuple

import numpy as np

from movierec.opinions.engine.vocabulary import Floats, Mask


class MeanEstimate(NamedTuple):
    value: float
    margin: float  # half the width of a 95% confidence interval


def mean_interval(values: Floats | Mask) -> MeanEstimate:
    """Of independent values, by the normal approximation."""
    return MeanEstimate(float(values.mean()), float(1.96 * values.std() / np.sqrt(len(values))))
