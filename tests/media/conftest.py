import pytest

from movierec.media.servers.clients import plex
from movierec.media.servers.services import accounts, servers
from movierec.media.servers.sync import schedule
from tests.media.stand_ins import ADMIN_TOKEN, Emby, Film, Jellyfin, Plex
from tests.servers import serving


@pytest.fixture(params=[Jellyfin, Emby, Plex], ids=lambda kind: kind.kind)
def remote(request, monkeypatch):
    """A running stand-in, with three films."""
    monkeypatch.setattr("movierec.core.http.RETRY_PAUSES", [0])
    remote = request.param()
    remote.films = remote.shelves[0].films
    remote.films += [
        Film(1, "Alien", 1979, imdb_id=78748, tmdb_id=348, certificate="R", poster="a1"),
        Film(2, "Aliens", 1986, tmdb_id=679, in_collection=True),
        Film(3, "The Lighthouse Keeper’s Cat", 2024, tmdb_id=1_200_000),
    ]
    with serving(remote) as remote.http:
        monkeypatch.setattr(plex, "PLEX_TV", f"{remote.http.url}/api/v2")
        yield remote


@pytest.fixture
def connect(remote, work):
    def connected():
        server = servers.add_server(kind=remote.kind, address=remote.http.url, token=ADMIN_TOKEN)
        for library in server.libraries.all():
            servers.choose_library(library=library, chosen=True)
        work()
        return server

    return connected


@pytest.fixture
def server(connect):
    return connect()


@pytest.fixture
def sync(work):
    def synced(server):
        schedule.sync_server_soon(server)
        work()
        server.refresh_from_db()
        assert server.sync.state == "done", server.sync.error
        return server.sync

    return synced


@pytest.fixture
def link(remote, work):
    def linked(user, server, name=None):
        name = name or user.username
        if remote.kind == "emby":
            password = remote.people[name].password
            account = accounts.link_with_password(
                user=user, server=server, username=name, password=password
            )
        else:
            accounts.start_link(user=user, server=server)
            remote.approve(name)
            account = accounts.finish_link(user=user, server=server)
        work()
        account.refresh_from_db()
        return account

    return linked
