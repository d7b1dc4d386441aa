import io
import json
import time
import zipfile
from datetime import date, timedelta
from itertools import permutations

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from filtering.queries import Filters, recommend
from movierec.imports.services import undo_import
from movierec.media.libraries.queries import playable_ids
from movierec.media.servers.clients import base
from movierec.media.servers.models import Account
from movierec.media.servers.services import accounts
from movierec.media.servers.services.hooks import create_hook
from movierec.movies.models import Movie
from movierec.ratings.services import clear_rating, log_viewing, rate, remove_viewing
from movierec.users.deletion import close_account
from tests.media.payloads import EVENING, EVENTS, send
from tests.media.stand_ins import Emby, Film, Jellyfin, Play, Plex, Shelf
from tests.servers import Reply

DAY = 24 * 3600
THAT_DAY = date(2025, 6, 15)


def only(*kinds):
    return pytest.mark.parametrize("remote", kinds, indirect=True)


def diary(user):
    return list(user.viewings.order_by("date").values_list("movie__title", "date"))


def playable(user):
    return set(Movie.objects.filter(pk__in=playable_ids([user.pk])).values_list("title", flat=True))


def test_finished_films_come_in_and_stay_in_step(remote, server, link, sync, alice):
    plays = remote.people["alice"].plays
    plays |= {1: Play(EVENING, rating=7, rated_at=EVENING), 3: Play(time=0)}
    plays[2] = Play(EVENING, finished=False, position=40)
    link(alice, server)
    assert diary(alice) == [("Alien", THAT_DAY)]
    assert alice.ratings.get().stars == 3.5
    assert alice.marks.get(kind="seen").movie.year == 2024
    assert alice.imports.get().source == remote.kind

    plays[1] = Play(EVENING + 30 * DAY, count=2, position=20)
    sync(server)
    assert len(diary(alice)) == 1
    plays[1].position = 0
    sync(server)
    # Only Plex tells a finished rewatch from one that was dropped in its first minutes.
    rewatches = [("Alien", date(2025, 7, 15))] if remote.kind == "plex" else []
    assert diary(alice) == [("Alien", THAT_DAY), *rewatches]


@only(Jellyfin)
def test_a_rewatch_that_has_only_just_begun_is_not_logged(remote, server, link, alice):
    remote.people["alice"].plays[1] = Play(int(time.time()) - 60, count=2)
    link(alice, server)
    assert diary(alice) == []


@only(Plex)
def test_what_was_deleted_or_undone_stays_away(remote, server, link, sync, alice, work):
    plays = remote.people["alice"].plays
    plays[1] = Play(EVENING, rating=8, rated_at=EVENING)
    link(alice, server)
    alien = Movie.objects.get(title="Alien")
    remove_viewing(user=alice, movie=alien, date=THAT_DAY)
    clear_rating(user=alice, movie=alien)
    plays[2] = Play(EVENING + DAY)
    sync(server)
    undo_import(job=alice.imports.latest("pk"))
    work()
    sync(server)
    assert (diary(alice), alice.ratings.count()) == ([], 0)

    accounts.unlink(user=alice, server=server)
    link(alice, server)
    assert diary(alice) == [("Aliens", date(2025, 6, 16))]


@only(Plex)
def test_the_newer_rating_wins(remote, server, link, sync, alice):
    rate(user=alice, movie=Movie.objects.get(title="Alien"), stars=2, time=EVENING + DAY)
    play = remote.people["alice"].plays[1] = Play(finished=False, rating=9, rated_at=EVENING)
    link(alice, server)
    assert alice.ratings.get().stars == 2
    play.rating, play.rated_at = 10, EVENING + 2 * DAY
    sync(server)
    assert alice.ratings.get().stars == 5


def test_a_webhook_and_a_sync_log_one_viewing(remote, server, link, sync, alice, client):
    link(alice, server)
    after_midnight = EVENING + 5 * 3600
    send(client, create_hook(user=alice), remote.kind, EVENTS[remote.kind](after_midnight))
    remote.people["alice"].plays[1] = Play(after_midnight - 2 * 3600)
    sync(server)
    assert diary(alice) == [("Alien", date(2025, 6, 16))]


@only(Emby)
def test_a_viewing_logged_by_hand_is_not_doubled(remote, server, link, alice):
    log_viewing(user=alice, movie=Movie.objects.get(title="Alien"), date=date(2025, 6, 14))
    remote.people["alice"].plays[1] = Play(EVENING)
    link(alice, server)
    assert diary(alice) == [("Alien", date(2025, 6, 14))]


@only(Jellyfin)
def test_films_ticked_in_bulk_are_seen_without_a_date(remote, connect, link, alice):
    remote.films += [Film(n, f"Film {n}", imdb_id=n) for n in range(10, 30)]
    remote.people["alice"].plays |= {n: Play(EVENING + n) for n in range(10, 30)}
    link(alice, connect())
    assert (diary(alice), alice.marks.filter(kind="seen").count()) == ([], 20)


def test_a_member_owns_only_what_they_may_play(remote, connect, link, sync, alice, bob, api_as):
    remote.shelves.append(Shelf(3, "Late", [Film(9, "Crash", 1996, imdb_id=115964)]))
    remote.people["bob"].barred = {3}
    server = connect()
    link(alice, server)
    assert playable(bob) == set()
    link(bob, server)
    assert playable(alice) - playable(bob) == {"Crash"}

    url = f"/api/v1/movies/{Movie.objects.get(title='Crash').pk}/play/"
    assert api_as(bob).get(url).json()["results"] == []
    film_id, server_id = remote.film_id(Film(9, "")), remote.server_id
    app = f"{server.address}/web/index.html#!"
    expected = {
        "jellyfin": f"{app.removesuffix('!')}/details?id={film_id}&serverId={server_id}",
        "emby": f"{app}/item?id=9&serverId={server_id}",
        "plex": f"https://app.plex.tv/desktop/#!/server/{server_id}/details"
        "?key=%2Flibrary%2Fmetadata%2F9",
    }
    assert api_as(alice).get(url).json()["results"][0]["url"] == expected[remote.kind]

    remote.people["alice"].barred = {3}
    sync(server)
    assert playable(alice) == playable(bob)


def test_an_expired_token_loses_nothing(remote, server, link, sync, alice, bob, pages_as):
    del remote.tokens[link(alice, server).token]
    link(bob, server)
    for person in remote.people.values():
        person.plays[1] = Play(EVENING)
    sync(server)
    assert "Link your account again" in pages_as(alice).get(reverse("media_settings")).text
    assert (len(playable(alice)), diary(alice), len(diary(bob))) == (3, [], 1)
    assert not link(alice, server).expired
    assert len(diary(alice)) == 1


@only(Jellyfin)
def test_a_hanging_server_is_waited_for_once(remote, server, link, sync, alice, bob, monkeypatch):
    link(alice, server)
    link(bob, server)
    monkeypatch.setattr(base, "JOB_TIMEOUT", 0.1)
    remote.http.requests.clear()
    remote.http.first = [Reply(delay=5)] * 9
    sync(server)
    assert len(remote.http.requests) <= 2
    assert all("isn’t answering" in account.problem for account in Account.objects.all())
    assert len(playable(alice)) == 3


def test_the_playlist_is_private_current_and_the_only_one_touched(
    trained_site, remote, connect, link, sync, alice
):
    remote.films[:] = [Film(n, m.title, m.year) for n, m in enumerate(trained_site.films[::4], 1)]
    hers = remote.add_playlist(remote.people["alice"], "For you", ["1"])
    rate(user=alice, movie=trained_site.horror[1], stars=5)
    server = connect()
    accounts.set_playlist(account=link(alice, server), wanted=True)

    def check():
        sync(server)
        playlist = remote.playlists[Account.objects.get().playlist_id]
        titles = {remote.film_id(film): film.title for film in remote.films}
        picks = [item.movie for item in recommend(alice, Filters(library_only=True)).items]
        assert [titles[film] for _, film in playlist.entries] == [movie.title for movie in picks]
        assert not playlist.public
        assert [film for _, film in remote.playlists[hers].entries] == ["1"]
        return picks

    picks = check()
    rate(user=alice, movie=picks[0], stars=4)
    assert len(check()) == len(picks) - 1 > 0
    remote.http.requests.clear()
    check()
    assert {request.method for request in remote.http.requests} == {"GET"}
    del remote.playlists[Account.objects.get().playlist_id]
    check()


@only(Jellyfin, Plex)
def test_linking_by_code_on_the_page(remote, server, alice, pages_as):
    pages = pages_as(alice)
    page = pages.post(reverse("media_link", args=[server.pk]), follow=True).text
    assert ("314159" if remote.kind == "jellyfin" else "code=a-strong-code") in page
    assert "QCSECRET" not in page
    finish = reverse("media_link_finish", args=[server.pk])
    assert pages.post(finish, headers={"HX-Request": "true"}).status_code == 204
    remote.approve("alice")
    for _press in range(2):
        page = pages.post(finish, follow=True).text
        assert "Linked as <b>alice</b>" in page
    assert Account.objects.get().token not in page


@only(Jellyfin)
def test_refused_links_say_why(remote, server, alice):
    with pytest.raises(ValidationError, match="refused that name and password"):
        accounts.link_with_password(user=alice, server=server, username="alice", password="no")
    accounts.start_link(user=alice, server=server)
    remote.codes.clear()
    with pytest.raises(ValidationError, match="has expired"):
        accounts.finish_link(user=alice, server=server)
    remote.quick_connect = False
    with pytest.raises(ValidationError, match="turned off"):
        accounts.start_link(user=alice, server=server)


@only(Plex)
def test_a_plex_account_without_the_server_is_refused(remote, server, link, alice):
    remote.shared = False
    with pytest.raises(ValidationError, match="isn’t shared"):
        link(alice, server)


@only(Emby)
def test_tokens_stay_out_of_exports_and_go_with_the_link(remote, server, link, alice, bob, api_as):
    token = link(alice, server).token
    api = api_as(alice)
    assert token not in api.get("/api/v1/me/media-servers/").text
    with zipfile.ZipFile(io.BytesIO(api.get(reverse("api:export_archive")).getvalue())) as archive:
        assert not any(token.encode() in archive.read(name) for name in archive.namelist())
    api.delete(f"/api/v1/me/media-servers/{server.pk}/")
    assert token not in remote.tokens
    link(bob, server)
    close_account(bob)
    assert (Account.objects.count(), playable(alice), playable(bob)) == (0, set(), set())


def test_an_id_too_large_for_the_database_is_not_found(admin, api_as, pages_as):
    huge = 10**30
    assert pages_as(admin).post(reverse("media_account", args=[huge])).status_code == 404
    for url in (f"me/media-servers/{huge}/", f"media-servers/{huge}/libraries/{huge}/"):
        assert api_as(admin).put(f"/api/v1/{url}").status_code == 404


def test_any_mix_of_reports_gives_one_viewing(remote, server, link, sync, alice, client):
    """Each film is one play that ends after midnight, and hears of it in an order of its own."""
    orders = [*permutations("hws", 2), *permutations("hws")]
    remote.films += [Film(20 + n, f"Film {n}", 1990, imdb_id=500 + n) for n in range(len(orders))]
    sync(server)
    link(alice, server)
    secret = create_hook(user=alice)
    for n, order in enumerate(orders):
        start = EVENING + 3 * 3600 + 7 * n * DAY
        for source in order:
            if source == "h":
                film = Movie.objects.get(imdb_id=500 + n)
                log_viewing(user=alice, movie=film, date=THAT_DAY + timedelta(weeks=n))
            elif source == "w":
                event = json.dumps(EVENTS[remote.kind](start + 6000))
                event = event.replace("tt0078748", f"tt{500 + n:07}").replace("348", "0")
                send(client, secret, remote.kind, event.replace("Alien", f"Film {n}"))
            else:
                remote.people["alice"].plays[20 + n] = Play(start)
                sync(server)
    assert [title for title, _ in diary(alice)] == [f"Film {n}" for n in range(len(orders))]
