"""Measures that both the recommender and the opinion model are judged by. It knows no Django."""

import numpy as np
from numpy.typing import NDArray


def auc(scores: NDArray[np.floating], positive: NDArray[np.bool_]) -> float:
    """The chance that a positive case scores above a negative one. A tie counts half."""
    others = np.sort(scores[~positive])
    below = sum(np.searchsorted(others, scores[positive], side) for side in ("left", "right"))
    return float(np.mean(below) / 2 / len(others))
