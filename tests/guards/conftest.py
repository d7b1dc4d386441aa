import socket
from types import SimpleNamespace

import pytest

from movierec.ratings.services import rate
from movierec.social.friends.models import Block, Follow
from tests.factories import make_member
from tests.guards.rules import subjects

RELATED = ["follower", "pending", "blocked"]


@pytest.fixture
def world(trained_site, alice, bob, admin, work, settings, monkeypatch):
    """A trained site with one of everything. Jobs that requests queue are never run."""
    attempts = []

    def refuse(*address, **options):
        attempts.append(address)
        raise OSError("A request must not open a connection.")

    # PostgreSQL's driver is written in C and doesn't come this way.
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    settings.WRITES_A_MINUTE = 0
    film, other_film = trained_site.horror[:2]
    world = SimpleNamespace(
        site=trained_site, alice=alice, bob=bob, admin=admin, film=film, other_film=other_film
    )
    world.work = work
    for role in RELATED:
        setattr(world, role, make_member(role))
    Follow.objects.create(follower=world.follower, followed=alice, approved=True)
    Follow.objects.create(follower=world.pending, followed=alice)
    Block.objects.create(blocker=alice, blocked=world.blocked)
    for subject in subjects().values():
        if hasattr(subject, "furnish"):
            subject.furnish(world)
    for rating in bob.ratings.all():  # Otherwise they would be refused for having none to show.
        for role in RELATED:
            rate(user=getattr(world, role), movie=rating.movie, stars=rating.stars)
    yield world
    assert attempts == []
