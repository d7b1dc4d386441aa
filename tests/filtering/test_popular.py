import pytest
from django.contrib.auth.models import AnonymousUser

from filtering.queries import Filters, recommend
from movierec.movies.facts import Facts
from movierec.movies.services import add_movie
from movierec.ratings.services import rate
from tests.factories import make_movie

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


def test_it_holds_no_film_that_the_few_members_rated_badly(films, alice, bob):
    rate(user=alice, movie=films["Classic"], stars=1)
    rate(user=bob, movie=films["Classic"], stars=2)
    rate(user=bob, movie=films["Recent hit"], stars=4)
    assert "Classic" not in titles()
    assert titles()[0] == "Recent hit"


def test_a_data_sets_raters_do_not_outvote_the_members(site, alice):
    top = recommend(VISITOR).items[0].movie
    rate(user=alice, movie=top, stars=1)
    assert top.title not in titles()
