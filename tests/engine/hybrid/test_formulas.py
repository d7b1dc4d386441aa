"""The fast code against the plain formulas."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from filtering.engine.core.data import Histories
from filtering.engine.hybrid import algebra, head, order
from filtering.engine.hybrid.members import Timeline
from filtering.engine.hybrid.mix import SIGNALS
from filtering.engine.hybrid.scoring import Scorer
from filtering.engine.hybrid.taste import ridge_edges
from tests.engine.hybrid.worlds import FILMS, HEAD, model, world

quickly = settings(max_examples=40, deadline=None, derandomize=True, database=None)
timelines = st.lists(st.lists(st.integers(1, 12), max_size=40), min_size=1, max_size=3)


def ratings(members, films):
    return sparse.random_array((members, films), density=0.1, dtype=np.float32, rng=0).tocsr()


def timed(times):
    members = [member for member, own in enumerate(times) for _ in own]
    films = [film for own in times for film in range(len(own))]
    flat = [time for own in times for time in own]
    return Histories.from_ratings(members, films, [4] * len(flat), flat, shape=(len(times), 40))


def test_gram_over_several_strips_and_blocks():
    matrix = ratings(algebra.GRAM_ROWS + 50, algebra.STRIP + 30)
    np.testing.assert_allclose(algebra.gram(matrix), (matrix.T @ matrix).toarray(), atol=1e-3)


@pytest.mark.parametrize("members", [12, 200], ids=["member form", "film form"])
def test_each_films_edges_are_its_ridge_regression_on_the_others(members):
    matrix = ratings(members, 30)
    ridges = np.linspace(1, 3, 30, dtype=np.float32)
    edges = ridge_edges(matrix, algebra.gram(matrix), ridges)
    dense = matrix.toarray().astype(float)
    for film in range(30):
        others = np.delete(dense, film, axis=1)
        normal = others.T @ others + np.diag(np.delete(ridges, film))
        expected = np.insert(np.linalg.solve(normal, others.T @ dense[:, film]), film, 0)
        np.testing.assert_allclose(edges[:, film], expected, atol=1e-5)


def test_ridge_regression_solves_the_normal_equations():
    design, targets = ratings(80, 25), np.random.default_rng(0).random((80, 3), dtype=np.float32)
    expected = np.linalg.solve((design.T @ design).toarray() + 2 * np.eye(25), design.T @ targets)
    np.testing.assert_allclose(algebra.ridge_regression(design, targets, 2), expected, atol=1e-4)


def test_leading_directions_recover_a_matrix_of_lower_rank():
    rng = np.random.default_rng(0)
    dense = (rng.normal(size=(40, 3)) @ rng.normal(size=(3, 20))).astype(np.float32)
    vectors, values = algebra.leading_directions(sparse.csr_array(dense), 8)
    np.testing.assert_allclose(values, np.linalg.svd(dense, compute_uv=False)[:8], atol=1e-3)
    np.testing.assert_allclose(dense @ vectors @ vectors.T, dense, atol=1e-3)


def test_following_tiles_is_a_matrix_product():
    size = head.REFERENCE + 70
    weights, edges = ratings(5, size), ratings(size, size).toarray()
    tiles, expected, extra = head.to_tiles(edges), weights @ edges, np.array([300, 2])
    np.testing.assert_allclose(head.follow(weights, tiles), expected, atol=1e-5)
    columns = np.append(np.arange(head.REFERENCE), extra)
    np.testing.assert_allclose(head.follow(weights, tiles, extra), expected[:, columns], atol=1e-5)


@quickly
@given(timelines)
def test_tied_ratings_share_the_fading_of_their_places(times):
    expected = [
        np.mean([np.exp(-place / 5) for place, at in enumerate(sorted(own)[::-1]) if at == time])
        for own in times
        for time in own
    ]
    np.testing.assert_allclose(Timeline(timed(times)).fading(5), expected, rtol=1e-4)


@quickly
@given(timelines)
def test_order_edges_count_every_pair_within_reach(times):
    expected = np.zeros((40, 40))
    for own in (np.array(own) for own in times if len(set(own)) > 1):
        first, last = (own < own[:, None]).sum(axis=1), (own <= own[:, None]).sum(axis=1)
        for a, b in np.ndindex(len(own), len(own)):
            if a != b and own[a] <= own[b] and last[b] - first[a] <= order.REACH:
                gap = (first[b] + last[b] - first[a] - last[a]) / 2
                expected[a, b] += np.exp(-gap / order.FADE) if gap else 0.5
    histories = timed(times)
    learned = order.learn_order(histories, 40)
    assert bool(learned) == any(len(set(own)) > 1 for own in times)
    if learned:
        scale = histories.popularity[:, None] + 10
        np.testing.assert_allclose(learned["after"][0, :, :40], expected / scale, atol=1e-5)
        np.testing.assert_allclose(learned["before"][0, :, :40], expected.T / scale, atol=1e-5)


def test_a_head_score_is_the_weighted_sum_of_the_signals_that_tuning_sees():
    scorer = Scorer(model().graph, world().histories.take(np.arange(20)))
    signals = dict(scorer.signals.everything())
    total = sum(scorer.head_weights[name] * signals[name] for name in SIGNALS)
    level = np.log(np.exp(total[:, : head.REFERENCE]).sum(axis=1, keepdims=True))
    np.testing.assert_allclose(scorer.head(), total - level, atol=1e-3)


def test_scores_at_a_few_films_are_those_of_the_whole_catalogue():
    scorer = Scorer(model().graph, world().histories.take(np.arange(20)))
    films = np.array([FILMS - 1, 3, HEAD, HEAD - 1])
    np.testing.assert_allclose(scorer.at(films), scorer.everything()[:, films], atol=1e-3)
