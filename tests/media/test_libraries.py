import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from movierec.catalogue.curation.merging import merge_movies
from movierec.media.libraries.models import Server
from movierec.media.servers import tasks
from movierec.media.servers.clients import base
from movierec.media.servers.models import Sync
from movierec.media.servers.services import servers
from movierec.movies.models import Movie
from movierec.movies.services import delete_movies
from movierec.ratings.services import rate
from tests.factories import make_movie
from tests.media.payloads import EVENING
from tests.media.stand_ins import ADMIN_TOKEN, JPEG, Film, Jellyfin, Play
from tests.servers import Reply

only_jellyfin = pytest.mark.parametrize("remote", [Jellyfin], indirect=True)
ALL = {"Alien", "Aliens", "The Lighthouse Keeper’s Cat"}


def owned(server):
    return set(server.copies.values_list("movie__title", flat=True))


def test_films_join_the_catalogue_page_by_page(remote, connect, client):
    known = make_movie("Alien", 1979, imdb_id=78748)
    remote.most_a_page = 2
    server = connect()

    assert [library.name for library in server.libraries.all()] == ["Films"]
    assert owned(server) == ALL
    assert Movie.objects.listed().count() == 3
    known.refresh_from_db()
    assert (known.tmdb_id, known.minimum_age, known.runtime) == (348, 17, 100)
    new = Movie.objects.get(year=2024)
    assert new.genres == ["Horror"]
    assert new.features.get(kind="director").name == "Ana Ruiz"

    asked = len(remote.http.requests)
    assert client.get(f"/posters/{known.server_poster}.jpg").content == JPEG
    assert len(remote.http.requests) == asked


def test_a_repeat_writes_only_its_own_times(remote, server, link, sync, alice):
    remote.people["alice"].plays[1] = Play(EVENING, rating=8, rated_at=EVENING)
    link(alice, server)
    with CaptureQueriesContext(connection) as queries:
        sync(server)
    writes = [re.match(r'(INSERT INTO|UPDATE|DELETE FROM) "?(\w+)', q["sql"]) for q in queries]
    assert {write[2] for write in writes if write} == {"mediaservers_sync", "mediaservers_account"}


def test_a_removed_film_keeps_its_ratings_and_loses_its_poster(remote, server, sync, alice):
    alien = Movie.objects.get(title="Alien")
    rate(user=alice, movie=alien, stars=4)
    del remote.films[0]
    remote.films.append(Film(4, "Arrival", 2016, imdb_id=2543164))
    sync(server)
    assert owned(server) == ALL - {"Alien"} | {"Arrival"}
    assert alice.ratings.get().movie.server_poster == ""
    assert default_storage.listdir("posters")[1] == []


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Reply(status=500), "HTTP 500"),
        (Reply(b"<html>Sign in</html>"), "can’t be read"),
        (Reply({"Items": [{"Name": "x" * 99}]}, cut=True), "isn’t answering"),
        (Reply(delay=5), "isn’t answering"),
        (Reply({"Items": [], "TotalRecordCount": 3}), "didn’t list all"),
    ],
)
@only_jellyfin
def test_a_failure_on_a_later_page_removes_nothing(
    remote, server, sync, monkeypatch, fault, message
):
    monkeypatch.setattr(base, "JOB_TIMEOUT", 0.3 if fault.delay else 30)
    remote.most_a_page = 2
    remote.before_page = lambda start: fault if start else None
    assert message in sync(server).problem
    assert owned(server) == ALL
    monkeypatch.setattr(base, "JOB_TIMEOUT", 30)
    remote.before_page = lambda start: None
    assert sync(server).problem == ""


def test_a_library_that_shifts_or_empties_removes_nothing(remote, server, sync):
    def shift(start):
        if start and len(remote.films) == 3:
            del remote.films[0]

    remote.most_a_page, remote.before_page = 2, shift
    assert "didn’t list all of “Films”" in sync(server).problem
    remote.films.clear()
    assert "didn’t list all of “Films”" in sync(server).problem
    assert owned(server) == ALL


def test_a_renamed_library_is_followed_and_a_deleted_one_reported(remote, server, sync):
    remote.shelves[0].name = "Cinema"
    assert sync(server).problem == ""
    assert server.libraries.get(chosen=True).name == "Cinema"
    del remote.shelves[0]
    assert "no longer has “Cinema”" in sync(server).problem
    assert owned(server) == ALL
    servers.choose_library(library=server.libraries.get(), chosen=False)
    assert (sync(server).problem, owned(server), Movie.objects.count()) == ("", set(), 3)


def test_an_expired_key_is_reported_and_replaced(remote, server, sync, admin, pages_as):
    remote.tokens = {"newkey": None}
    sync(server)
    page = pages_as(admin).get("/manage/servers/").text
    assert "no longer accepts the key" in page
    assert ADMIN_TOKEN not in page
    assert owned(server) == ALL
    servers.change_server(server=server, address=server.address, token="newkey")
    assert sync(server).problem == ""


@only_jellyfin
def test_connecting_is_refused_with_the_reason(remote, db, monkeypatch):
    def refusal(address=remote.http.url, token=ADMIN_TOKEN):
        with pytest.raises(ValidationError) as refused:
            servers.add_server(kind="jellyfin", address=address, token=token)
        assert token not in refused.value.message
        return refused.value.message

    assert "refused that key" in refusal(token="wrong")
    assert "no spaces" in refusal(token="two\nlines")
    for address in ("attic:8096", "http://a..b", "http://127.0.0.1:99999"):
        assert "looks like" in refusal(address=address)
    remote.http.first = [Reply(f"Bad header {ADMIN_TOKEN}".encode(), status=502)]
    assert "HTTP 502" in refusal()
    remote.version = "10.8.13"
    assert "10.9 or later" in refusal()
    monkeypatch.setattr(base, "PAGE_TIMEOUT", 0.1)
    remote.http.first = [Reply(delay=5)]
    assert "isn’t answering" in refusal()
    assert not Server.objects.exists()


@only_jellyfin
def test_the_stored_token_goes_to_no_other_address_or_server(remote, server, sync):
    with pytest.raises(ValidationError, match="enter the key or token again"):
        servers.change_server(server=server, address=f"{server.address}/other")
    remote.server_id = "reinstalled"
    assert "different server" in sync(server).problem
    assert owned(server) == ALL


@only_jellyfin
def test_an_admins_merge_and_deletion_last(remote, server, sync):
    twin = make_movie("Aliens: Special Edition", 1986)
    merge_movies(duplicate=Movie.objects.get(title="Aliens"), into=twin)
    delete_movies(movie_ids=[Movie.objects.get(year=2024).pk])
    remote.films[2].plot = "A cat minds the lamp."
    sync(server)
    assert owned(server) == {"Alien", "Aliens: Special Edition", None}
    assert Movie.objects.count() == 2


@only_jellyfin
def test_the_sweep_starts_only_what_is_due(remote, server, work):
    remote.films.append(Film(4, "Arrival", 2016, imdb_id=2543164))
    tasks.sweep()
    work()
    assert "Arrival" not in owned(server)
    Sync.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    tasks.sweep()
    work()
    assert "Arrival" in owned(server)


@only_jellyfin
def test_the_api_connects_chooses_and_removes(remote, admin, api_as, work):
    api = api_as(admin)
    pasted = f"{remote.http.url}/web/index.html#!/home"
    body = {"kind": "jellyfin", "address": pasted, "token": ADMIN_TOKEN}
    added = api.post("/api/v1/media-servers/", body)
    assert (added.status_code, added.json()["address"]) == (201, remote.http.url)
    assert ADMIN_TOKEN not in added.text
    assert api.post("/api/v1/media-servers/", body).status_code == 400
    url = f"/api/v1/media-servers/{added.json()['id']}/"
    api.put(f"{url}libraries/{added.json()['libraries'][0]['id']}/", {"chosen": True})
    work()
    assert Movie.objects.count() == 3
    assert api.delete(url).status_code == 204
    assert Movie.objects.filter(server_poster="").count() == 3


@only_jellyfin
def test_one_bad_poster_holds_up_no_other(remote, connect, sync):
    for film in remote.films:
        film.poster = "p"
    replies = [
        Reply(JPEG, headers={"Content-Type": "image/jpeg"}, cut=True),
        Reply(b"<svg/>", headers={"Content-Type": "image/svg+xml"}),
    ]
    usual = remote.image
    remote.image = lambda *request: replies.pop(0) if replies else usual(*request)
    server = connect()
    assert Movie.objects.exclude(server_poster="").count() == 1
    sync(server)
    assert Movie.objects.exclude(server_poster="").count() == 3


@only_jellyfin
def test_a_film_without_ids_is_never_published(remote, connect, sync, admin, pages_as):
    make_movie("Heat", 1995)
    wedding = make_movie("Our Wedding", 2021)
    Movie.objects.filter(pk=wedding.pk).update(listed=False)
    remote.films[:] = [Film(4, "Heat", 1995), Film(5, "Our Wedding", 2021), Film(6, "Flow", 2024)]
    server = connect()
    assert (owned(server), Movie.objects.listed().count()) == ({"Heat", None}, 1)
    assert "identifies them: 2" in pages_as(admin).get("/manage/servers/").text
    remote.films[2].tmdb_id = 823219
    sync(server)
    assert owned(server) == {"Heat", "Flow", None}
