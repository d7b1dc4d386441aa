from itertools import combinations

import numpy as np
import pytest
from scipy import sparse, stats

from filtering.engine.baselines.popular import Popular
from filtering.engine.core.data import ABSENT
from filtering.evaluation import metrics, protocols
from filtering.evaluation.splits import Split
from tests.engine.sites import histories_of, site

LISTS = np.array([[1, 0, 3], [2, ABSENT, ABSENT]])


def test_list_figures_worked_by_hand():
    liked = histories_of([[5, 0, 4, 4], [0, 0, 5, 0]])
    found = metrics.hits(LISTS, liked)
    assert found.tolist() == [[False, True, True], [True, False, False]]
    second = 1 / np.log2(3)
    assert metrics.ndcg(found, liked.counts) == pytest.approx([(second + 0.5) / (1.5 + second), 1])
    assert metrics.precision(found) == pytest.approx([2 / 3, 1 / 3])
    assert metrics.recall(found, liked.counts) == pytest.approx([2 / 3, 1])
    assert metrics.f_measure(found, liked.counts) == pytest.approx([2 / 3, 1 / 2])
    assert metrics.coverage(LISTS, 8) == 0.5


def test_novelty_is_the_surprise_of_a_film():
    train = histories_of([[4, 4, 0, 0], [4, 0, 0, 0], [4, 0, 0, 0]])
    assert metrics.novelty(LISTS, train) == pytest.approx([1, 2])


def test_diversity_is_one_less_the_mean_cosine():
    features = np.array([[1, 1, 0], [1, 0, 1], [0, 0, 1], [0, 0, 0]], dtype=float)
    unit = features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1)
    cosines = [unit[a] @ unit[b] for a, b in combinations(LISTS[0], 2)]
    found = metrics.diversity(LISTS, sparse.csr_array(features))
    assert found[0] == pytest.approx(1 - np.mean(cosines))


def test_an_interval_is_students():
    values = [0.1, 0.5, 0.2, 0.9, 0.4]
    interval = stats.t.interval(0.95, 4, np.mean(values), stats.sem(values))
    assert metrics.estimate(values) == pytest.approx((0.42, *interval))
    assert np.isnan(metrics.estimate([])).all()


def test_a_protocol_scores_lists_of_members_with_a_hit_and_stars_of_everyone():
    train = site([[5, 5, 0], [5, 0, 0], [4, 0, 0]])
    split = Split(train, histories_of([[0, 0, 0], [0, 4, 0], [0, 0, 2]]))
    result = protocols.run(Popular, split, [1])
    assert result.per_member["ndcg@1"].tolist() == [1]
    stars = Popular.fit(train).predict(train.histories, np.array([1, 2]), np.array([1, 2])).stars
    assert result.figures["mae"].value == pytest.approx(np.abs(stars - [4, 2]).mean())
    assert result.figures["rmse"].value == pytest.approx(np.sqrt(np.mean((stars - [4, 2]) ** 2)))
