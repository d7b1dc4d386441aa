import pytest

from movierec.lists import services
from tests.factories import make_movie


@pytest.fixture
def films(db):
    return [make_movie(title, 1980 + n) for n, title in enumerate(["Ran", "Duel", "Heat", "Big"])]


@pytest.fixture
def top(alice, films):
    """Alice's private, numbered list of the four films."""
    made = services.create_list(user=alice, name="Top four", ordered=True)
    for film in films:
        services.add_movie(movie_list=made, movie=film)
    return made
