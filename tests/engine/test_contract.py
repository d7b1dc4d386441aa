"""What every model in the registry must do."""

import json
import tracemalloc
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import sparse

from filtering.engine.core.data import ABSENT, Histories
from filtering.engine.registry import MODELS, model_class
from tests.engine.sites import (
    content_of,
    every_pair,
    histories_of,
    site,
    strangers,
    tasteful_site,
    tasteful_tables,
)

pytestmark = [
    pytest.mark.parametrize("name", MODELS),
    pytest.mark.filterwarnings("error::RuntimeWarning"),
]

STARS, FEATURES = tasteful_tables()
UNRATED_FILM = 7
STARS[:, UNRATED_FILM] = 0
DATA = site(STARS, FEATURES)
FILMS = STARS.shape[1]


@cache
def trained(name):
    return model_class(name).fit(DATA)


def check_answers(model, histories):
    """Everyone gets a score and stars for every film, and a list of just their unrated films."""
    scores = model.score(histories)
    assert scores.shape == (len(histories), histories.n_films)
    assert np.isfinite(scores).all()
    stars, spread = model.predict(histories, *every_pair(histories))
    assert stars.shape == spread.shape == (scores.size,)
    assert ((stars >= 0.5) & (stars <= 5)).all()
    assert (np.isfinite(spread) & (spread > 0)).all()
    ranking = model.top(histories, histories.n_films + 2)
    for row, rated in enumerate(histories.matrix().toarray()):
        unrated = np.flatnonzero(rated == 0)
        assert sorted(ranking.films[row, : len(unrated)]) == unrated.tolist()
        assert (ranking.films[row, len(unrated) :] == ABSENT).all()
        assert (np.diff(ranking.scores[row, : len(unrated)]) <= 0).all()


def test_knows_its_name(name):
    assert model_class(name).name == name


@pytest.mark.parametrize(
    "stars",
    [
        pytest.param(np.zeros((0, 0)), id="empty site"),
        pytest.param(np.zeros((0, 3)), id="no members"),
        pytest.param(np.zeros((2, 3)), id="no ratings"),
        pytest.param([[0, 4, 0]], id="one rating"),
        pytest.param([[5, 1, 0], [4, 0, 4.5], [0, 0, 0]], id="three films"),
        pytest.param([[1, 0.5, 0], [0, 2, 2]], id="nothing liked"),
    ],
)
def test_tiny_sites(name, stars):
    data, kind = site(stars), model_class(name)
    model = kind.fit(data, json.loads(json.dumps(kind.tune(data))))
    check_answers(model, data.histories)
    check_answers(model, strangers(np.zeros((1, data.histories.n_films))))


def test_answers_for_everyone_and_every_film_rated_or_not(name):
    check_answers(trained(name), DATA.histories)


def test_answers_for_members_who_are_new_or_have_rated_since(name):
    stars = np.zeros((4, FILMS))
    stars[0, UNRATED_FILM], stars[1, 0], stars[2], stars[3] = 5, 0.5, 4, STARS[9]
    check_answers(trained(name), strangers(stars))
    check_answers(trained(name), histories_of(stars))


def test_a_member_with_no_ratings_is_offered_liked_films(name):
    (films,) = trained(name).top(strangers(np.zeros((1, FILMS))), 5).films
    likes = (STARS > 3).sum(axis=0)
    assert likes[films].mean() > likes.mean()


def test_works_from_read_only_memory_maps(name, tmp_path):
    model, mapped = trained(name), {}
    for key, array in model.arrays.items():
        np.save(tmp_path / f"{key}.npy", array, allow_pickle=False)
        mapped[key] = np.load(tmp_path / f"{key}.npy", mmap_mode="r", allow_pickle=False)
    loaded, histories, films = model_class(name)(mapped), DATA.histories, np.arange(FILMS)
    np.testing.assert_allclose(loaded.score(histories), model.score(histories), atol=1e-5)
    pairs = every_pair(histories)
    np.testing.assert_allclose(
        loaded.predict(histories, *pairs), model.predict(histories, *pairs), atol=1e-5
    )
    assert len(loaded.explain(histories.take([0]), films)) == FILMS


def test_the_order_of_the_rows_is_irrelevant(name):
    h = DATA.histories
    order = np.random.default_rng(0).permutation(len(h.films))
    shuffled = Histories.from_ratings(
        h.members[order], h.films[order], h.stars[order], shape=STARS.shape
    )
    model = model_class(name).fit(replace(DATA, histories=shuffled))
    np.testing.assert_allclose(model.score(shuffled), trained(name).score(h), atol=1e-5)


def test_a_member_alone_gets_what_they_get_in_a_block(name):
    model, histories, films = trained(name), DATA.histories, np.arange(FILMS)
    scores = model.score(histories)
    stars = model.predict(histories, *every_pair(histories)).stars.reshape(scores.shape)
    for member in (0, 17):
        alone = histories.take([member])
        np.testing.assert_allclose(model.score(alone)[0], scores[member], atol=1e-3)
        predicted = model.predict(alone, np.zeros_like(films), films[::-1]).stars
        np.testing.assert_allclose(predicted[::-1], stars[member], atol=1e-3)


def test_lists_follow_the_scores_within_what_is_allowed(name):
    model, histories = trained(name), DATA.histories
    allowed = np.arange(FILMS) % 3 > 0
    ranking = model.top(histories, 3, allowed)
    assert allowed[ranking.films].all()
    eligible = np.where(allowed & (STARS == 0), model.score(histories), -np.inf)
    np.testing.assert_allclose(ranking.scores, -np.sort(-eligible)[:, :3], atol=1e-3)
    assert (model.top(histories, 3, np.zeros(FILMS, dtype=bool)).films == ABSENT).all()


def test_asked_for_nothing_it_gives_nothing(name):
    model, nothing = trained(name), np.array([], dtype=np.int64)
    assert model.top(DATA.histories.take(nothing), 5).films.shape == (0, 5)
    assert model.predict(DATA.histories, nothing, nothing).stars.shape == (0,)
    assert model.explain(DATA.histories.take([0]), nothing) == []


def test_reasons_cite_the_members_films_and_features_that_are_not_muted(name):
    muted = sparse.csr_array(np.array([[1, 1, 0, 0, 0, 0]], dtype=np.float32))
    member = replace(DATA.histories.take([1]), muted=muted)
    for reasons in trained(name).explain(member, np.flatnonzero(STARS[1] == 0)):
        for kind, citable in (("film", member.films), ("feature", range(2, 6))):
            cited = [reason for reason in reasons if reason.kind == kind]
            sizes = [reason.contribution for reason in cited]
            assert sizes == sorted(sizes, reverse=True)
            assert all(reason.contribution > 0 and reason.position in citable for reason in cited)
    assert len(trained(name).explain(strangers(np.zeros((1, FILMS))), np.arange(2))) == 2


def test_judges_new_films_or_declines(name):
    judged = trained(name).judge_new(DATA.histories.take([1]), content_of(np.eye(7, 6)))
    if judged is not None:
        scores, (stars, spread) = judged
        assert scores.shape == stars.shape == spread.shape == (7,)
        assert np.isfinite([scores, stars, spread]).all()


def test_checkerboard(name):
    """Members like the films of their own parity. All but four have one of each kind to rate."""
    if name == "popular":
        pytest.skip("gives everyone the same list")
    members, films = np.indices((44, 20))
    stars = np.where(members % 2 == films % 2, 5, 1)
    stars[(films // 2 == members // 2 % 10) & (members < 40)] = 0
    data = site(stars, np.eye(2)[films[0] % 2])
    model = model_class(name).fit(data)
    right = [*range(20), *range(20), *[ABSENT] * 4]
    assert model.top(data.histories, 1).films.ravel().tolist() == right
    assert model.top(strangers(stars), 1).films.ravel().tolist() == right


def test_memory_needed_is_honest(name):
    data, kind = tasteful_site(members=120, films=1000, density=0.03), model_class(name)
    tracemalloc.start()
    try:
        kind.fit(data).top(data.histories, 100)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak <= kind.memory_needed(data) <= 5 * peak + 2**27


def test_a_prepared_model_answers_the_same(name):
    model = trained(name)
    own, other = DATA.histories.take([0]), DATA.histories.take([1])
    prepared, films = model.prepared_for(own), np.arange(FILMS)
    for history in [own, other, own]:
        assert np.array_equal(prepared.score(history), model.score(history))
        assert np.array_equal(prepared.top(history, 5).films, model.top(history, 5).films)
        assert prepared.explain(history, films) == model.explain(history, films)
