import numpy as np
import pytest

from filtering.collections.clustering import clusters_by_likes
from filtering.collections.panel import RaterPanel
from filtering.collections.panel_fitting import fit_panel
from tests.discovery.camps import camps

IDS = np.arange(100, 140)


@pytest.fixture(scope="module")
def panel():
    ratings = camps(4, 10)
    return RaterPanel.from_bytes(fit_panel(ratings, clusters_by_likes(ratings), IDS).to_bytes())


def camp(film):
    return (film - 100) // 10


def cards_for(panel, loved_camp):
    answers = {}
    for _ in range(10):
        card = panel.next_cards(answers)[0]
        answers[card] = 5 if camp(card) == loved_camp else 0
    return [camp(card) for card in answers]


def test_it_tries_every_cluster_on_someone_who_has_seen_nothing(panel):
    assert set(cards_for(panel, None)[:5]) == {0, 1, 2, 3}


@pytest.mark.parametrize("loved", range(4))
def test_it_finds_what_someone_likes_and_asks_more_of_that(panel, loved):
    assert cards_for(panel, loved).count(loved) > cards_for(panel, None).count(loved)


def test_an_answered_film_is_not_asked_again_and_an_unknown_one_changes_nothing(panel):
    assert sorted(panel.next_cards({100: 0, 101: 4.5})) == list(IDS[2:])
    assert panel.next_cards({7: 5}) == panel.next_cards({})
    assert panel.next_cards(dict.fromkeys(IDS.tolist(), 5)) == []
