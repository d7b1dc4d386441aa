"""What counts in a member's history besides the stars that they gave to listed films."""

import datetime

import pytest

from filtering.queries import recommend
from filtering.services import train_now
from movierec.ratings.services import log_viewing, rate, set_mark
from tests.factories import make_movie


def watch(user, film):
    log_viewing(user=user, movie=film, date=datetime.date(2020, 1, 1))


def top(user, n=3):
    return {item.movie for item in recommend(user, limit=n).items}


@pytest.mark.parametrize("action", ["viewing", "seen", "watchlist"])
def test_a_member_with_no_stars_gets_a_personal_list(trained_site, alice, bob, action):
    for user, films in [(alice, trained_site.western), (bob, trained_site.comedy)]:
        for film in films[:6]:
            if action == "viewing":
                watch(user, film)
            else:
                set_mark(user=user, movie=film, kind=action, on=True)
        picks = recommend(user)
        assert (picks.personal, picks.history) == (True, (6, 6))
        assert top(user) <= set(films)
        assert "film" not in {reason.kind for item in picks.items for reason in item.reasons}


def test_a_method_that_needs_stars_does_not_pass_its_list_off_as_personal(site, alice):
    watch(alice, site.western[0])
    train_now(model_name="graph")
    assert not recommend(alice).personal


def test_unlisted_films_count_for_their_member_alone(site, alice, bob, pages_as):
    rate(user=bob, movie=site.horror[0], stars=5)
    train_now(may_tune=False)
    before = recommend(bob).items
    facts = {"genres": ["Western"], "directors": ["Western Director 0"], "listed": False}
    private = [make_movie(f"Private {n}", 1985, **facts) for n in range(4)]
    for film in [*private, make_movie("Only a title", None, listed=False)]:
        rate(user=alice, movie=film, stars=5)
    train_now(may_tune=False)

    assert top(alice) <= set(site.western)
    assert not top(alice, 100) & set(private)
    assert recommend(bob).items == before
    text = pages_as(alice).get("/for-you/").text
    assert "Chosen from 4 of the 5 films" in text
    assert "Private" not in text


def test_a_film_with_nothing_but_a_title_is_only_a_guess(site, alice):
    blank = make_movie("Only a title", None)
    for film in site.horror[:8] + site.comedy[:8]:
        rate(user=alice, movie=film, stars=5 if film in site.horror else 1.5)
    train_now()
    estimates = {item.movie: item.estimate for item in recommend(alice, limit=100).items}
    assert estimates[blank].confidence == "low"
