"""What members should be able to count on."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filtering.engine.core.data import Content, Histories, TrainingData
from filtering.engine.core.model import Model
from filtering.engine.hybrid import Hybrid, scoring
from tests.engine.hybrid.worlds import (
    DIRECTOR_OF,
    FILMS,
    GENRE_OF,
    GENRES,
    HEAD,
    HORROR,
    MEMBERS,
    UNRATED,
    fit,
    member,
    model,
    muting,
    world,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

HORRORS = np.flatnonzero(GENRE_OF == HORROR)
any_ratings = st.dictionaries(
    st.integers(0, FILMS - 1), st.tuples(st.integers(1, 10), st.integers(0, 5)), max_size=25
)


def mean_place(history, films):
    return np.argsort(np.argsort(-model().score(history)[0]))[films].mean()


@pytest.mark.parametrize("length", [0, 3, 30, 150])
@pytest.mark.parametrize("dated", [False, True])
@pytest.mark.parametrize("stars", [0.5, 1, 2])
def test_disliking_three_horror_films_gives_less_horror(length, dated, stars):
    disliked, others = HORRORS[:3], HORRORS[3:]
    films = np.random.default_rng(length).permutation(np.setdiff1d(np.arange(200), disliked))
    before = {film: 3 + film % 5 / 2 for film in films[:length]}
    after = before | dict.fromkeys(disliked, stars)
    places = [
        mean_place(member(rated, np.arange(1, len(rated) + 1) * dated), others)
        for rated in (before, after)
    ]
    assert places[1] > places[0]


def test_one_star_for_three_of_a_genre_takes_even_its_hits_off_the_list():
    liked = dict.fromkeys([1, 2, 3], 5)

    def horrors(rated):
        return (GENRE_OF[model().top(member(rated), 100).films[0]] == HORROR).sum()

    assert horrors(liked) >= 3
    assert horrors(liked | dict.fromkeys(HORRORS[20:23], 1)) == 0
    # A fan who hated only a few goes on getting the genre.
    assert horrors(dict.fromkeys(HORRORS[:12], 5) | dict.fromkeys(HORRORS[20:23], 1)) >= 10


def test_liking_three_horror_films_gives_horror():
    (films,) = model().top(member(dict.fromkeys(HORRORS[:3], 5)), 10).films
    assert (GENRE_OF[films] == HORROR).mean() >= 0.8


def test_the_latest_ratings_count_for_most():
    rated = dict.fromkeys([*HORRORS[:10], *HORRORS[:10] + 1], 5)
    horror_first, horror_last = member(rated, np.arange(1, 21)), member(rated, np.arange(20, 0, -1))
    assert mean_place(horror_last, HORRORS[10:]) < mean_place(horror_first, HORRORS[10:])


def test_one_time_for_all_is_the_same_as_no_times():
    rated = dict.fromkeys(range(0, 60, 4), 4)
    same = member(rated, [1200] * len(rated))
    np.testing.assert_array_equal(model().score(same), model().score(member(rated)))


def test_films_that_share_a_time_take_no_order_from_their_positions():
    # With films as popular as each other, the model's own numbering follows their positions too.
    films = np.arange(24)
    members, rated = (axis.ravel() for axis in np.indices((30, 24)))
    times = np.random.default_rng(0).integers(1, 5, len(rated))

    def order_edges(position):
        histories = Histories.from_ratings(
            members, position[rated], np.full(len(rated), 4), times, shape=(30, 24)
        )
        arrays = Hybrid.fit(TrainingData(histories, Content.blank(24))).arrays
        return arrays["after"][0][np.ix_(position, position)]

    np.testing.assert_allclose(order_edges(films), order_edges(films[::-1]), atol=1e-5)


@pytest.mark.parametrize(
    ("feature", "length"), [(HORROR, 30), (GENRES + DIRECTOR_OF[0], 100)], ids=["genre", "director"]
)
def test_muting_a_link_takes_most_of_its_films_off_the_list(feature, length):
    history = member({0: 5, 6: 5, 70: 5, 12: 4.5, 1: 4})
    has_it = np.flatnonzero(world().content.features[:, [feature]].toarray())
    muted = muting(history, feature)
    assert (model().score(muted) < model().score(history))[0, has_it].all()
    before, after = (np.isin(model().top(h, length).films, has_it).sum() for h in (history, muted))
    assert after < before / 2


@pytest.mark.parametrize("filtered", [False, True])
def test_lists_are_the_best_of_all_the_scores_however_the_tail_is_cut(monkeypatch, filtered):
    monkeypatch.setattr(scoring, "TAIL_CELLS", MEMBERS * 50)
    histories = world().histories
    allowed = np.arange(FILMS) > 330 if filtered else None
    fast, plain = model().top(histories, 200, allowed), Model.top(model(), histories, 200, allowed)
    np.testing.assert_allclose(fast.scores, plain.scores, atol=1e-4)
    assert (fast.films == plain.films).mean() > 0.999


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(any_ratings)
def test_any_history_gets_finite_scores_and_the_same_alone_as_in_a_block(rated):
    stars, times = [half / 2 for half, _ in rated.values()], [time for _, time in rated.values()]
    others = world().histories.take([0, 1])
    block = Histories.from_ratings(
        [*others.members, *[2] * len(rated)],
        [*others.films, *rated],
        [*others.stars, *stars],
        [*others.times, *times],
        shape=(3, FILMS),
    )
    alone = model().score(block.take([2]))[0]
    assert np.isfinite(alone).all()
    np.testing.assert_allclose(model().score(block)[2], alone, atol=1e-3)


def test_requests_in_several_threads_get_their_own_answers():
    fresh, histories = Hybrid(model().arrays), world().histories
    with ThreadPoolExecutor(4) as pool:
        lists = list(pool.map(lambda row: fresh.top(histories.take([row]), 5).films[0], range(24)))
    np.testing.assert_array_equal(lists, model().top(histories, 5).films[:24])


def test_a_small_circle_finds_its_obscure_films_beyond_the_head():
    data, circle = world(), np.arange(FILMS - 8, FILMS)
    h = data.histories
    fans, films = np.repeat(np.arange(3), len(circle)), np.tile(circle, 3)
    histories = Histories.from_ratings(
        [*h.members, *fans + MEMBERS],
        [*h.films, *films],
        [*h.stars, *[5] * len(films)],
        shape=(MEMBERS + 3, FILMS),
    )
    trained = fit(replace(data, histories=histories), head=200)
    assert (trained.graph.numbers[circle] >= 200).all()
    (listed,) = trained.top(member(dict.fromkeys(circle[:5], 5)), 20).films
    assert set(circle[5:]) <= set(listed)


def test_unrated_films_are_ranked_by_their_features():
    unrated = np.arange(FILMS) >= FILMS - UNRATED
    (films,) = model().top(member(dict.fromkeys(HORRORS[:6], 5)), 3, unrated).films
    assert (GENRE_OF[films] == HORROR).all()


def test_a_film_added_after_training_is_judged_like_an_unrated_one():
    films, content = np.arange(FILMS - UNRATED, FILMS), world().content
    history = world().histories.take([1])
    new = Content(content.features[films], content.kinds, content.years[films])
    scores, prediction = model().judge_new(history, new)
    np.testing.assert_allclose(scores, model().score(history)[0, films], atol=3e-3)
    expected = model().predict(history, np.zeros_like(films), films)
    np.testing.assert_allclose(prediction, expected, atol=1e-4)


@pytest.mark.parametrize("film", [0, HEAD + 30, FILMS - 1], ids=["head", "tail", "unrated"])
def test_similar_films_share_a_genre_or_director(film):
    films = model().similar(film, 8)
    assert len(films) == 8
    assert film not in films
    assert ((GENRE_OF[films] == GENRE_OF[film]) | (DIRECTOR_OF[films] == DIRECTOR_OF[film])).all()
