import socket
from types import SimpleNamespace

import pytest

from tests.guards.rules import subjects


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
    for subject in subjects().values():
        if hasattr(subject, "furnish"):
            subject.furnish(world)
    yield world
    assert attempts == []
