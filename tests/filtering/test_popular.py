import pytest
from django.contrib.auth.models import AnonymousUser

from filtering.queries import Filters, recommend
from movierec.movies.facts import Facts
from movierec.movies.services import add_movie
from movierec.ratings.services import rate
from tests.factories import make_member, make_movie

VISITOR = AnonymousUser()


def titles(**filters):
    picks = recommend(VISITOR, Filters(**filters), limit=100)
    assert not picks.personal
    return [item.movie.title for item in picks.items]


@pytest.fixture
def films(db):
    facts = [
        ("Famous and poor", 2021, 900_000, 4.5),
        ("Little-known masterpiece", 1960, 20_000, 8.8),
        ("Older hit", 2001, 400_000, 8.0),
        ("Recent hit", 2024, 300_000, 8.0),
        ("Classic", 1972, 2_000_000, 8.5),
    ]
    make_movie("Nothing known", None)
    return {
        title: add_movie(facts=Facts(title, year, votes=votes, outside_rating=rating))
        for title, year, votes, rating in facts
    }


def test_with_no_ratings_it_works_from_outside_facts(films):
    assert titles() == [
        "Classic",
        "Recent hit",
        "Older hit",
        "Little-known masterpiece",
        "Nothing known",
        "Famous and poor",
    ]
    reasons = [item.reasons[0].kind for item in recommend(VISITOR).items]
    assert reasons == [*["acclaimed"] * 4, "unexplored", "well_known"]


def test_adventure_works_before_a_first_rating(films):
    gem = "Little-known masterpiece"
    assert titles(adventure=1).index(gem) < titles().index(gem)


def test_it_holds_no_film_with_a_bad_public_mean(films):
    for n in range(5):
        rate(user=make_member(f"critic{n}", ratings_public=True), movie=films["Classic"], stars=2)
    assert "Classic" not in titles()
    assert titles()[0] == "Recent hit"


def test_a_private_rating_does_not_move_it(site, alice):
    top = recommend(VISITOR).items[0].movie
    rate(user=alice, movie=top, stars=1)
    assert top.title == titles()[0]
