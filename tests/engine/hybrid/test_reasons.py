import numpy as np
import pytest

from tests.engine.hybrid.worlds import (
    DIRECTOR_OF,
    FILMS,
    GENRES,
    HORROR,
    WORD,
    member,
    model,
    muting,
    world,
)


@pytest.mark.parametrize("row", range(6))
def test_taking_a_cited_rating_away_lowers_the_score_by_its_contribution(row):
    history = world().histories.take([row])
    films = np.append(model().top(history, 8).films[0], FILMS - 1)
    scores = model().score(history)[0]
    explained = model().explain(history, films)
    assert all(explained[:8])
    for film, reasons in zip(films, explained, strict=True):
        for reason in (reason for reason in reasons if reason.kind == "film"):
            assert history.matrix()[0, reason.position] >= 3
            without = model().score(history.where(history.films != reason.position))[0]
            assert without[film] < scores[film]
            assert scores[film] - without[film] == pytest.approx(reason.contribution, abs=1e-3)


def test_a_director_is_cited_until_muted_and_a_plot_word_never():
    history, director = member({0: 5, 70: 5, 140: 5, 6: 5, 12: 5}), GENRES + DIRECTOR_OF[0]

    def cited(history):
        (reasons,) = model().explain(history, np.array([210]))
        return {reason.position for reason in reasons if reason.kind == "feature"}

    assert cited(history) == {director, HORROR}
    assert cited(muting(history, director)) == {HORROR}
    assert WORD not in cited(muting(history, director, HORROR))


def test_dislikes_alone_give_no_reasons():
    assert model().explain(member({0: 1, 1: 2}), np.arange(2, 9)) == [[]] * 7
