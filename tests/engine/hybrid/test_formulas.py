"""The fast code against the plain formulas."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from filtering.engine.core.data import Histories
from filtering.engine.core.model import best
from filtering.engine.hybrid import algebra, ease, feedback, transitions
from filtering.engine.hybrid.signals import SIGNALS
from tests.engine.hybrid.worlds import FILMS, model, world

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


def test_each_films_weights_are_its_ridge_regression_on_the_others():
    matrix = ratings(200, 30)
    ridges = np.linspace(1, 3, 30, dtype=np.float32)
    edges = ease.ease(algebra.gram(matrix), ridges)
    dense = matrix.toarray().astype(float)
    for film in range(30):
        others = np.delete(dense, film, axis=1)
        normal = others.T @ others + np.diag(np.delete(ridges, film))
        expected = np.insert(np.linalg.solve(normal, others.T @ dense[:, film]), film, 0)
        np.testing.assert_allclose(edges[:, film], expected, atol=1e-5)


def test_leading_directions_recover_a_matrix_of_lower_rank():
    rng = np.random.default_rng(0)
    dense = (rng.normal(size=(40, 3)) @ rng.normal(size=(3, 20))).astype(np.float32)
    vectors, values = algebra.leading_directions(sparse.csr_array(dense), 8)
    np.testing.assert_allclose(values, np.linalg.svd(dense, compute_uv=False)[:8], atol=1e-3)
    np.testing.assert_allclose(dense @ vectors @ vectors.T, dense, atol=1e-3)


def test_scoring_by_tiles_is_a_matrix_product():
    arrays, profiles = model().arrays, ratings(5, len(model().arrays["head"]))
    assert len(arrays["ease"]) > 1
    weights = ease.ease_between(arrays, arrays["head"], arrays["head"])
    np.testing.assert_allclose(
        ease.ease_scores(profiles, arrays["ease"]), profiles @ weights, atol=1e-5
    )


@quickly
@given(timelines)
def test_tied_ratings_share_the_decay_of_their_places(times):
    expected = [
        np.mean([np.exp(-place / 5) for place, at in enumerate(sorted(own)[::-1]) if at == time])
        for own in times
        for time in own
    ]
    order = feedback.later_ratings(timed(times))
    np.testing.assert_allclose(feedback.rank_decay(*order, 5), expected, rtol=1e-4)


@quickly
@given(timelines)
def test_transitions_count_every_pair_within_reach(times):
    expected, config = np.zeros((40, 40)), model().config.neighbours
    for own in map(np.array, times):
        later, tied = (own > own[:, None]).sum(axis=1), (own == own[:, None]).sum(axis=1)
        for a, b in np.ndindex(len(own), len(own)):
            gap = later[a] - later[b]
            if 0 < gap <= config.sequence_window and max(tied[a], tied[b]) <= config.most_tied:
                expected[a, b] += np.exp(-gap / config.sequence_decay)
    histories, films = timed(times), np.arange(40)
    expected /= histories.popularity[:, None] + config.sequence_damping
    learned = transitions.learn_transitions(histories, films, films, config)
    np.testing.assert_allclose(learned.toarray(), expected, atol=1e-5)


def test_a_score_is_the_weighted_sum_of_the_signals_that_tuning_sees():
    scorer = model().scorer(world().histories.take(np.arange(20)))
    values = scorer.signal_values(np.tile(np.arange(FILMS), (20, 1)))
    weights = np.column_stack([scorer.weights[name] for name in SIGNALS])
    np.testing.assert_allclose(scorer.scores(), (values @ weights[..., None])[..., 0], atol=1e-3)


@quickly
@given(st.integers(1, 700), st.integers(1, 9))
def test_the_best_of_a_wide_row_are_those_that_sorting_gives(width, n):
    scores = np.random.default_rng(width).integers(0, 300, (3, width)).astype(np.float32)
    films, values = (part[:, :width] for part in best(scores, n))
    np.testing.assert_array_equal(values, -np.sort(-scores)[:, :n])
    np.testing.assert_array_equal(np.take_along_axis(scores, films, axis=1), values)
