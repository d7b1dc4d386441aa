"""A reason must be true, and every film must have one."""

from dataclasses import replace

import numpy as np
import pytest

from filtering.engine.core.data import ABSENT, Action
from filtering.engine.hybrid import Hybrid
from tests.engine.hybrid.worlds import (
    DIRECTOR_OF,
    FILMS,
    GENRE_OF,
    GENRES,
    HORROR,
    acting,
    catalogue,
    member,
    model,
    muting,
    world,
)

EVERY_FILM = np.arange(FILMS)
DIRECTOR = GENRES + DIRECTOR_OF[0]
SAME_DIRECTOR = np.array([70])


def cited(explained, *kinds):
    return [(film, r) for film, reasons in enumerate(explained) for r in reasons if r.kind in kinds]


@pytest.mark.parametrize("row", range(6))
def test_a_cited_film_was_liked_and_shares_the_link_or_else_the_genre(row):
    history, features = world().histories.take([row]), world().content.features.toarray()
    stars = history.matrix().toarray()[0]
    explained = model().explain(history, EVERY_FILM)
    assert all(1 <= len(reasons) <= 3 for reasons in explained)
    assert cited(explained, "film") or stars.max() < 3.5
    for film, reason in cited(explained, "film"):
        assert stars[reason.position] >= 3.5
        assert reason.position != film
        if reason.link == ABSENT:
            assert GENRE_OF[film] == GENRE_OF[reason.position]
        else:
            assert features[[film, reason.position], reason.link].all()
    for film, reason in cited(explained, "feature"):
        assert features[film, reason.position]


def test_three_stars_is_not_a_like():
    history = member(dict.fromkeys(range(0, 120, 6), 3))
    assert not cited(model().explain(history, EVERY_FILM), "film", "watched", "feature")


@pytest.mark.parametrize(
    ("action", "kind"),
    [(Action.VIEWING, "watched"), (Action.PRAISE, "praised"), (Action.HEART, "film")],
)
def test_an_unrated_film_is_cited_for_what_the_member_did(action, kind):
    ((reason, *_),) = model().explain(acting(member({}), action, [0, 140, 210]), SAME_DIRECTOR)
    assert (reason.kind, reason.position, reason.link) == (kind, 0, DIRECTOR)


def test_a_film_on_the_watchlist_says_so_and_is_not_cited_for_others():
    explained = model().explain(acting(member({}), Action.WATCHLIST, [0]), EVERY_FILM)
    assert explained[0][0].kind == "watchlist"
    assert not cited(explained, "film", "watched", "feature")


def test_a_muted_link_is_not_given():
    history = member({0: 5, 6: 5, 12: 5})
    assert DIRECTOR in {reason.link for reason in model().explain(history, SAME_DIRECTOR)[0]}
    explained = model().explain(muting(history, DIRECTOR, HORROR), EVERY_FILM)
    assert DIRECTOR not in {reason.link for _, reason in cited(explained, "film")}
    assert HORROR not in {reason.position for _, reason in cited(explained, "feature")}


def test_what_is_said_of_a_film_in_general_is_true():
    content = catalogue().content
    explained = Hybrid.fit(catalogue()).explain(member({}), EVERY_FILM)
    truths = {
        ("new", "new_acclaimed"): content.years >= 2018,
        ("acclaimed", "new_acclaimed"): content.average_ratings >= 7.4,
        ("well_known",): content.votes >= 99_000,
    }
    for kinds, true in truths.items():
        films = [film for film, _ in cited(explained, *kinds)]
        assert films
        assert true[films].all()
    assert not cited(explained, "popular", "trending")


def test_a_film_is_not_called_popular_if_its_few_raters_disliked_it():
    histories = world().histories
    stars = np.where(histories.films == 0, np.float32(1), histories.stars)
    trained = Hybrid.fit(replace(world(), histories=replace(histories, stars=stars)))
    films = [film for film, _ in cited(trained.explain(member({}), EVERY_FILM), "popular")]
    assert films
    assert 0 not in films


def test_a_film_added_since_training_has_reasons_too():
    ((reason, *_),) = model().explain_new(member({0: 5}), world().content.take(SAME_DIRECTOR))
    assert (reason.kind, reason.position, reason.link) == ("film", 0, DIRECTOR)
