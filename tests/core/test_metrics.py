import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierec.core.metrics import auc


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=20))
def test_auc_equals_the_share_of_pairs_in_order(rows):
    scores, good = map(np.array, zip(*rows, (1, True), (2, False), strict=True))
    pairs = [(a > b) + (a == b) / 2 for a in scores[good] for b in scores[~good]]
    assert auc(scores, good) == pytest.approx(np.mean(pairs))
