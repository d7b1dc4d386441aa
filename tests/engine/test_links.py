from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from filtering.engine.core.links import feature_links
from tests.engine.sites import site, tasteful_tables, thesis_site


def test_worked_example():
    data = thesis_site()
    links = feature_links(data.histories, data.content.features, saturation=2)
    np.testing.assert_allclose(links.toarray(), [[1, 1 / 3], [0, 0], [0, 0], [1, 0]], rtol=1e-6)
    assert links.nnz == 3
    assert links.dtype == np.float32


def test_a_muted_link_is_dropped_for_that_member_only():
    data = thesis_site()
    muted = sparse.csr_array(np.array([[1, 0], [1, 0], [0, 0], [0, 0]], dtype=np.float32))
    links = feature_links(replace(data.histories, muted=muted), data.content.features, saturation=2)
    np.testing.assert_allclose(links.toarray(), [[0, 1 / 3], [0, 0], [0, 0], [1, 0]], rtol=1e-6)
    assert links.nnz == 2


@settings(max_examples=20, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), density=st.floats(0, 1))
def test_matches_the_formula(seed, density):
    stars, y = tasteful_tables(members=8, films=90, density=density, seed=seed)
    x = np.where(stars > 3, 1, -1) * (stars > 0)
    s, w = np.abs(x) @ y, x @ y
    approval = w / np.maximum(s, 1)
    expected = np.where(approval > 0.3, np.minimum(s, 20) / 20 * approval, 0)
    data = site(stars, y)
    links = feature_links(data.histories, data.content.features)
    np.testing.assert_allclose(links.toarray(), expected, rtol=1e-5)
