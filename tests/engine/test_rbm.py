import numpy as np
from scipy.special import expit, softmax

from filtering.engine.thesis import fusion, rbm
from filtering.engine.thesis.fusion import RbmTfidf
from tests.engine.sites import histories_of, site, tasteful_tables

STARS = np.array([[5, 0, 2, 0], [0, 3.5, 1, 0], [4, 0.5, 0, 0]])
UNITS = {5: [0, 0, 0, 0, 1], 4: [0, 0, 0, 1, 0], 3.5: [0, 0, 0.5, 0.5, 0], 2: [0, 1, 0, 0, 0]}
UNITS |= {1: [1, 0, 0, 0, 0], 0.5: [1, 0, 0, 0, 0], 0: [0] * 5}
VISIBLE = np.array([[UNITS[stars] for stars in row] for row in STARS])


def random_machine():
    rng = np.random.default_rng(1)
    shapes = [(4, 5, rbm.HIDDEN), (4, 5), rbm.HIDDEN]
    return rbm.Rbm(*(rng.normal(0, 0.5, shape).astype(np.float32) for shape in shapes))


def up(machine, visible):
    return expit(np.einsum("mfl,flh->mh", visible, machine.weights) + machine.hidden_bias)


def down(machine, hidden):
    return softmax(np.einsum("mh,flh->mfl", hidden, machine.weights) + machine.level_bias, axis=2)


def test_fills_in_the_expected_stars():
    machine = random_machine()
    expected = down(machine, up(machine, VISIBLE)) @ [1, 2, 3, 4, 5]
    np.testing.assert_allclose(machine.stars(histories_of(STARS)), expected, atol=1e-4)


def test_an_update_is_dense_contrastive_divergence_on_the_rated_films():
    before, after = random_machine(), random_machine()
    after.update(histories_of(STARS), np.random.default_rng(0))

    hidden = up(before, VISIBLE)
    sample = np.random.default_rng(0).random(hidden.shape) < hidden
    dreamt = down(before, sample) * (STARS > 0)[..., None]
    gradient = np.einsum("mfl,mh->flh", VISIBLE, hidden)
    gradient -= np.einsum("mfl,mh->flh", dreamt, up(before, dreamt))
    raters = (STARS > 0).sum(axis=0)[:, None, None]
    step = gradient / (raters + rbm.STEP_DAMPING) - rbm.DECAY * before.weights * (raters > 0)
    np.testing.assert_allclose(after.weights, before.weights + rbm.RATE * step, atol=1e-5)


def test_the_fusion_leans_on_content_only_where_content_tells():
    stars, features = tasteful_tables(members=40, films=400, density=0.1)
    telling = RbmTfidf.tune(site(stars, features))["content_share"]
    rng = np.random.default_rng(0)
    by_quality = (stars > 0) * rng.integers(1, 6, stars.shape[1])
    idle = RbmTfidf.tune(site(by_quality, features))["content_share"]
    assert idle < 0.2 < 0.6 < telling


def test_content_reorders_only_the_machines_candidates(monkeypatch):
    monkeypatch.setattr(fusion, "CANDIDATES", 5)
    data = site(*tasteful_tables())
    model = RbmTfidf.fit(data, {"content_share": 1})
    fused, alone = (m.top(data.histories, 5).films for m in (model, model.with_share(0)))
    assert (fused != alone).any()
    assert (np.sort(fused) == np.sort(alone)).all()
