import numpy as np

from filtering.engine.thesis import boosting
from filtering.engine.thesis.boosting import Examples
from filtering.engine.thesis.gentleboost import GentleBoost, fit_stumps
from tests.engine.sites import site, strangers, tasteful_tables, thesis_site


def naive_margins(stars, member, rounds):
    """None where two stumps tie, since either would be right."""
    rated = stars[member] > 0
    y = np.where(stars[member, rated] > 3, 1, -1)
    weights, margins = np.full(len(y), 1 / len(y)), np.zeros(stars.shape[1])
    for _ in range(rounds):
        stumps = []
        for likes in np.delete(stars, member, axis=0) > 3:
            a, b = (
                np.average(y[side], weights=weights[side]) if side.any() else 0
                for side in (likes[rated], ~likes[rated])
            )
            stumps.append(np.where(likes, a, b))
        errors = [weights @ (y - stump[rated]) ** 2 for stump in stumps]
        if np.ptp(np.sort(errors)[:2]) < 1e-5:
            return None
        stump = stumps[np.argmin(errors)]
        margins += stump
        weights = weights * np.exp(-y * stump[rated])
        weights /= weights.sum()
    return margins


def test_round_one_of_the_worked_example_ties_three_ways():
    data = thesis_site()
    model = GentleBoost.fit(data)
    examples = Examples(data.histories.take([3]), model.arrays)
    errors = dict(zip(model.arrays["voters"], fit_stumps(examples).errors[0], strict=True))
    np.testing.assert_allclose(
        [errors[member] for member in range(4)], [2 / 3] * 3 + [np.inf], 1e-6
    )


def test_matches_naive_boosting():
    stars, _ = tasteful_tables(members=10, films=80, density=0.8)
    data = site(stars)
    margins = GentleBoost.fit(data).margins(data.histories, rounds=15)
    expected = {member: naive_margins(stars, member, 15) for member in range(10)}
    untied = [member for member in expected if expected[member] is not None]
    assert len(untied) >= 8
    np.testing.assert_allclose(margins[untied], [expected[m] for m in untied], atol=1e-4)


def test_perfect_stumps_are_averaged():
    model = GentleBoost.fit(site([[5, 1, 5, 1, 5], [5, 1, 5, 1, 0], [5, 5, 1, 5, 5]]))
    assert model.margins(strangers([[4, 2, 0, 0, 0]])).tolist() == [[1, -1, 1, -1, 0]]


def test_a_member_with_only_likes_follows_those_who_share_them():
    model = GentleBoost.fit(site([[5, 5, 0], [0, 0, 5]]))
    assert model.margins(strangers([[5, 0, 0]])).argmin() == 2


def test_a_large_site_asks_its_most_active_members(monkeypatch):
    monkeypatch.setattr(boosting, "MAX_VOTERS", 2)
    model = GentleBoost.fit(site([[5, 0, 0], [5, 5, 5], [1, 1, 1], [5, 5, 0]]))
    assert model.arrays["voters"].tolist() == [boosting.NOBODY, 1, 3]
