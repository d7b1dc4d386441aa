import pytest

from movierec.social.friends import services
from tests.factories import make_movie


@pytest.fixture
def film(db):
    return make_movie("Alien")


@pytest.fixture
def befriend(db):
    """Have one member follow another, with approval."""

    def follow(follower, followed):
        services.set_findable(user=followed, findable=True)
        services.follow(user=follower, member=followed)
        services.approve(user=followed, username=follower.username)

    return follow
