import numpy as np
import pytest

from filtering.engine.baselines import knn
from tests.engine.sites import every_pair, histories_of, site, strangers, tasteful_tables

K = 5
STARS, _ = tasteful_tables(members=16, films=24, density=0.7)


@pytest.fixture(autouse=True)
def few_neighbours(monkeypatch):
    monkeypatch.setattr(knn, "NEIGHBOURS", K)


def naive_similarity(a, b, pearson):
    both = (a > 0) & (b > 0)
    a, b = a[both], b[both]
    if pearson and both.any():
        a, b = a - a.mean(), b - b.mean()
    return a @ b / np.sqrt((a @ a) * (b @ b)) if a.any() and b.any() else 0


def naive_stars(table, pearson):
    means = [row[row > 0].mean() for row in table]
    alike = [[naive_similarity(a, b, pearson) for b in table] for a in table]
    stars = np.zeros(table.shape)
    for row, column in np.ndindex(table.shape):
        votes = [
            (alike[row][other], table[other, column] - means[other])
            for other in np.flatnonzero(table[:, column])
            if other != row and alike[row][other] > 1e-9
        ]
        stars[row, column] = means[row]
        if votes:
            kth = sorted(weight for weight, _ in votes)[-K:][0]
            weights, deviations = np.array([vote for vote in votes if vote[0] > kth - 1e-9]).T
            stars[row, column] += weights @ deviations / weights.sum()
    return stars


@pytest.mark.parametrize("method", [knn.UserKnn, knn.CosineUserKnn, knn.ItemKnn, knn.CosineItemKnn])
def test_matches_the_naive_formula(method):
    stars = STARS.copy()
    stars[3:, 0] = 0  # a film with fewer than k raters
    data = site(stars)
    if issubclass(method, knn.UserKnn):
        expected = naive_stars(stars, method.pearson)
    else:
        expected = naive_stars(stars.T, method.pearson).T
    model = method.fit(data)
    np.testing.assert_allclose(model.stars(data.histories), expected, atol=1e-4)
    predicted = model.predict(data.histories, *every_pair(data.histories)).stars
    np.testing.assert_allclose(predicted, expected.clip(0.5, 5).ravel(), atol=1e-4)


def test_a_member_is_not_their_own_neighbour():
    without_them = knn.UserKnn.fit(site(STARS[1:])).stars(strangers(STARS[:1]))
    with_them = knn.UserKnn.fit(site(STARS)).stars(histories_of(STARS[:1]))
    np.testing.assert_allclose(with_them, without_them, atol=1e-5)


def test_one_glowing_rating_does_not_top_the_list():
    stars = [[5, 1, 4.5, 0]] * 20 + [[5, 1, 4.5, 5]]
    model, member = knn.UserKnn.fit(site(stars)), strangers([[4, 2, 0, 0]])
    assert model.stars(member)[0, 3] > model.stars(member)[0, 2]
    assert model.top(member, 1).films.tolist() == [[2]]
