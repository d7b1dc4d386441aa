import numpy as np
import pytest

from filtering.engine.thesis.boosting import Boosting, Examples
from filtering.engine.thesis.mcboost import McBoost, offer, shared_stump
from tests.engine.sites import site, strangers, tasteful_tables


def mean_label(weights, labels):
    return (weights * labels).sum() / weights.sum() if weights.any() else 0


def error_of(subset, likes, weights, labels):
    """The total error when `subset` shares a stump on `likes` and the rest use their own mean."""
    outputs = np.array([[mean_label(w, y)] * len(y) for w, y in zip(weights, labels, strict=True)])
    a, b = (mean_label(weights[subset] * side, labels[subset]) for side in (likes, ~likes))
    outputs[subset] = np.where(likes, a, b)
    return (weights * (labels - outputs) ** 2).sum()


def greedy_error(weights, labels):
    """JointBoost's search: for each voter, grow the subset by the best member at a time."""
    errors = []
    for voter, likes in enumerate(labels > 0):
        subset, rest = [], set(range(len(labels))) - {voter}
        while rest:
            error, member = min((error_of([*subset, m], likes, weights, labels), m) for m in rest)
            errors.append(error)
            subset.append(member)
            rest.remove(member)
    return min(errors)


@pytest.mark.parametrize("seed", range(3))
def test_each_round_gains_about_as_much_as_the_greedy_search(seed):
    stars, _ = tasteful_tables(members=8, films=30, seed=seed)
    data, labels = site(stars), np.where(stars > 3, 1.0, -1.0) * (stars > 0)
    examples = Examples(data.histories, Boosting.learn(data, None))
    shares = []
    for _ in range(6):
        weights = np.zeros(stars.shape)
        weights[stars > 0] = examples.weights
        stump = shared_stump(examples)
        a, b = offer(examples, stump)
        outputs = np.where(examples.votes[:, stump.voter], a[:, None], b[:, None])
        np.testing.assert_allclose(
            examples.weights, (weights * np.exp(-labels * outputs))[stars > 0], rtol=1e-5
        )
        unshared = error_of([], labels[0] > 0, weights, labels)
        error = (weights * (labels - outputs) ** 2).sum()
        shares.append((unshared - error) / (unshared - greedy_error(weights, labels)))
    assert min(shares) > 0.9
    assert np.mean(shares) > 0.98


def test_nobody_uses_their_own_row():
    data = site([[5, 1, 5, 1]])
    np.testing.assert_allclose(McBoost.fit(data).margins(data.histories), 0, atol=1e-6)


def test_a_newcomer_takes_the_stumps_that_members_like_them_share():
    model = McBoost.fit(site([[5, 1, 5, 1]] * 4 + [[1, 5, 1, 5]] * 4))
    margins = model.margins(strangers([[5, 1, 0, 0], [1, 5, 0, 0]]))
    assert np.sign(margins).tolist() == [[1, -1, 1, -1], [-1, 1, -1, 1]]
