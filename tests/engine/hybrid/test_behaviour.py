"""What members should be able to count on."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from filtering.engine.core.data import Action, Content, Histories, UnlistedFilms
from filtering.engine.hybrid import Hybrid
from tests.engine.hybrid.worlds import (
    DIRECTOR_OF,
    FILMS,
    GENRE_OF,
    GENRES,
    HORROR,
    MEMBERS,
    UNRATED,
    acting,
    catalogue,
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
    same = member(rated, [1_600_000_000] * len(rated))
    np.testing.assert_array_equal(model().score(same), model().score(member(rated)))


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


def test_unrated_films_are_ranked_by_their_features():
    unrated = np.arange(FILMS) >= FILMS - UNRATED
    (films,) = model().top(member(dict.fromkeys(HORRORS[:6], 5)), 3, unrated).films
    assert (GENRE_OF[films] == HORROR).all()


def test_a_film_added_after_training_is_judged_like_an_unrated_one():
    films = np.arange(FILMS - UNRATED, FILMS)
    content = replace(world().content, votes=np.linspace(9000, 100, FILMS, dtype=np.float32))
    history, trained = world().histories.take([1]), Hybrid.fit(replace(world(), content=content))
    scores, prediction = trained.judge_new(history, content.take(films))
    np.testing.assert_allclose(scores, trained.score(history)[0, films], atol=3e-3)
    expected = trained.predict(history, np.zeros_like(films), films)
    np.testing.assert_allclose(prediction, expected, atol=1e-4)


@pytest.mark.parametrize("film", [0, 330, FILMS - 1], ids=["popular", "obscure", "unrated"])
def test_similar_films_share_a_genre_or_director(film):
    films = model().similar(film, 8)
    assert len(films) == 8
    assert film not in films
    assert ((GENRE_OF[films] == GENRE_OF[film]) | (DIRECTOR_OF[films] == DIRECTOR_OF[film])).all()


def test_similar_films_need_no_ratings():
    films = Hybrid.fit(catalogue()).similar(0, 8)
    assert ((GENRE_OF[films] == HORROR) | (DIRECTOR_OF[films] == DIRECTOR_OF[0])).all()


def test_each_further_dislike_sinks_a_genre_more_and_none_is_a_cliff():
    liked = dict.fromkeys([1, 2, 3], 5)
    scores = [
        model()
        .score(member(liked | dict.fromkeys(HORRORS[20 : 20 + count], 1)))[0, HORRORS[:20]]
        .mean()
        for count in range(6)
    ]
    falls = -np.diff(scores)
    assert (falls > 0).all()
    assert falls.max() < falls.sum() / 3


@pytest.mark.parametrize("action", [Action.VIEWING, Action.SEEN, Action.HEART, Action.WATCHLIST])
def test_actions_without_stars_give_a_personal_list(action):
    history = acting(member({}), action, HORRORS[:12])
    (films,) = model().top(history, 10, ~np.isin(np.arange(FILMS), HORRORS[:12])).films
    assert (GENRE_OF[films] == HORROR).mean() >= 0.8


def test_a_rewatch_counts_for_more_than_a_viewing_and_criticism_counts_against():
    def place(action, repeats):
        history = member(dict.fromkeys(range(1, 60, 6), 4))
        return mean_place(acting(history, action, np.repeat(HORRORS[:3], repeats)), HORRORS[3:])

    assert place(Action.VIEWING, 3) < place(Action.VIEWING, 1) < place(Action.VIEWING, 0)
    assert place(Action.CRITICISM, 1) > place(Action.CRITICISM, 0)


def test_stars_overrule_the_viewing_of_the_same_film():
    history = member({1: 5, 0: 1})
    viewed = acting(history, Action.VIEWING, [0, 0, 1])
    np.testing.assert_allclose(model().score(viewed), model().score(history), atol=1e-5)


def test_a_heart_makes_a_like_of_a_middling_rating():
    history = member({1: 4} | dict.fromkeys(HORRORS[:3], 2.5))
    hearted = acting(history, Action.HEART, HORRORS[:3])
    assert mean_place(hearted, HORRORS[3:]) < mean_place(history, HORRORS[3:])


def test_unlisted_films_count_for_their_member_alone():
    pair = Histories.from_ratings([0, 1], [1, 1], [4, 4], shape=(2, FILMS))
    own = Histories.from_ratings([1] * 5, range(5), [5] * 5, shape=(2, 5))
    both = replace(pair, unlisted=UnlistedFilms(world().content.take(HORRORS[:5]), own))
    np.testing.assert_allclose(model().score(both)[0], model().score(pair)[0], atol=1e-5)
    assert mean_place(both.take([1]), HORRORS) < mean_place(pair.take([1]), HORRORS) - 20


def catalogue_scores(**changes):
    """A newcomer's scores, after changing some of the facts of film 0."""
    content = catalogue().content
    facts = {"years": 2000, "votes": 50_000, "average_ratings": 7} | changes
    changed = {name: np.append(value, getattr(content, name)[1:]) for name, value in facts.items()}
    data = replace(catalogue(), content=replace(content, **changed))
    return Hybrid.fit(data).score(member({}))[0]


@pytest.mark.parametrize("better", [{"votes": 500_000}, {"average_ratings": 7.8}, {"years": 2019}])
def test_fame_acclaim_and_newness_raise_a_film_that_nobody_here_has_rated(better):
    assert catalogue_scores(**better)[0] > catalogue_scores()[0] + 0.2


def test_a_mistyped_year_does_not_make_the_newest_films_old():
    np.testing.assert_allclose(catalogue_scores(years=2091)[1:], catalogue_scores()[1:], atol=0.3)


@pytest.mark.parametrize("data", [world, catalogue])
def test_a_film_with_only_a_title_ranks_low_and_is_never_a_sure_thing(data):
    trained, content = Hybrid.fit(data()), data().content
    blank = Content(content.features[[0]] * 0, content.kinds, np.array([0]))
    blank.features.eliminate_zeros()
    steady = member(dict.fromkeys(range(100), 4))
    (score,), prediction = trained.judge_new(steady, blank)
    assert score < np.quantile(trained.score(steady), 0.1)
    assert prediction.confidence < 2


def test_what_was_liked_lately_rises():
    def score(time):
        h, film = world().histories, FILMS - 1
        times = np.where(h.times > 0, 1.55e9 + 86_400 * (h.times - 1000), 0)
        histories = Histories.from_ratings(
            [*h.members, *range(20)],
            [*h.films, *[film] * 20],
            [*h.stars, *[5] * 20],
            [*times, *[time] * 20],
            shape=(MEMBERS, FILMS),
        )
        return Hybrid.fit(replace(world(), histories=histories)).score(member({1: 4}))[0, film]

    assert score(1.59e9) > score(1.5e9) + 0.3
