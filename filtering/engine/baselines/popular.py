"""The same list for everyone: films that many have rated and most of them liked."""

from __future__ import annotations

import numpy as np

from filtering.engine.core.data import Floats, Histories
from filtering.engine.core.method import Method


class Popular(Method):
    name = "popular"

    def affinity(self, histories: Histories) -> Floats:
        return np.broadcast_to(self.arrays["popularity"], (len(histories), histories.n_films))
