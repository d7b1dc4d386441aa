import io
import json
import time
from datetime import date

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from movierec.media.libraries.models import Access, Copy, Library, Server
from movierec.media.servers.events import UnreadableEvent, read_event
from movierec.media.servers.models import Hook
from movierec.media.servers.queries import films_to_rate
from movierec.media.servers.services.hooks import create_hook, revoke_hook
from movierec.movies.models import Movie
from movierec.ratings.services import rate, remove_viewing, set_mark
from movierec.users.models import SiteSettings, User
from tests.factories import make_movie
from tests.media.payloads import EVENING, EVENTS, emby, jellyfin, plex, send

every_kind = pytest.mark.parametrize("kind", EVENTS)


@pytest.fixture
def secret(alice):
    return create_hook(user=alice)


@pytest.fixture
def post(secret):
    client = Client(enforce_csrf_checks=True)
    return lambda kind, event: send(client, secret, kind, event)


@every_kind
def test_a_finished_film_is_one_viewing_however_often_it_is_sent(kind, post, alice):
    SiteSettings.objects.create(private=True)
    alien = make_movie("Alien: The Eighth Passenger", 1979, imdb_id=78748)
    results = [post(kind, EVENTS[kind](EVENING + late)).json()["result"] for late in (0, 0, 15000)]
    assert results == ["viewing", "repeated", "repeated"]
    assert list(alice.viewings.values_list("movie", "date")) == [(alien.pk, date(2025, 6, 15))]
    remove_viewing(user=alice, movie=alien, date=date(2025, 6, 15))
    post(kind, EVENTS[kind]())
    assert not alice.viewings.exists()
    post(kind, EVENTS[kind](EVENING + 24 * 3600))
    assert alice.viewings.get().date == date(2025, 6, 16)


@every_kind
def test_half_watched_films_episodes_and_other_people_are_ignored(kind, post, alice):
    events = [
        EVENTS[kind](**how) for how in ({"finished": False}, {"what": "Episode"}, {"who": "x"})
    ]
    results = [post(kind, event).json()["result"] for event in events]
    assert results == ["ignored", "ignored", "someone_else" if kind == "plex" else "whose"]
    assert not alice.imports.exists()


def test_whose_play_it_is(post, alice, bob, client):
    def results(*names):
        return [post("jellyfin", jellyfin(who=n, finished=False)).json()["result"] for n in names]

    assert results("bob", "ali", "bob", "ali") == ["someone_else", "whose"] * 2
    assert results("carol", "ali") == ["whose", "whose"]
    assert results("Alice", "ali") == ["ignored", "whose"]
    assert not alice.imports.exists()
    named = create_hook(user=alice, viewer_name="Mum")
    assert send(client, named, "emby", emby(who="alice")).json()["result"] == "someone_else"
    assert send(client, named, "emby", emby(who="mum")).json()["result"] == "viewing"


def test_a_film_is_found_by_title_or_else_left_out(post, alice, bob):
    heat = make_movie("Heat", 1995)
    no_ids = {"Provider_imdb": "", "Provider_tmdb": ""}
    post("jellyfin", jellyfin(Name="Heat", Year="1995", PlayedToCompletion="True", **no_ids))
    post("jellyfin", jellyfin(Name='Our \\"Wedding\\"', Year=2021, **no_ids))
    assert [str(v.movie) for v in alice.viewings.order_by("pk")] == ["Heat (1995)"]
    assert list(Movie.objects.all()) == [heat]


def test_only_a_tick_counts_among_saved_user_data(post, alice):
    saved = {"NotificationType": "UserDataSaved", "Played": True}
    post("jellyfin", jellyfin(SaveReason="PlaybackProgress", **saved))
    assert not alice.marks.exists()
    post("jellyfin", jellyfin(SaveReason="TogglePlayed", **saved))
    assert (alice.marks.get().kind, alice.viewings.count()) == ("seen", 0)


def test_emby_may_send_plain_json_to_an_address_without_its_slash(secret, client, alice):
    client.post(f"/hooks/{secret}/emby", emby(Event="item.markplayed"), "application/json")
    assert alice.marks.get().kind == "seen"


def test_plex_ratings(post, alice):
    def stars_after(rating, **item):
        post("plex", plex(event="media.rate", rating=rating, item=item))
        return alice.ratings.get().stars

    assert stars_after(7, userRating=7, lastRatedAt=EVENING) == 3.5
    rate(user=alice, movie=Movie.objects.get(), stars=1)
    assert stars_after(7, userRating=7, lastRatedAt=EVENING) == 1
    assert stars_after(4, userRating=4, lastRatedAt=EVENING + 60) == 1
    assert [stars_after(10), stars_after(6), stars_after(-1)] == [5, 3, 3]
    assert not alice.viewings.exists()


@every_kind
def test_bad_events_get_a_clear_answer(kind, post, alice, pages_as):
    for text in ["", "{", "[]", "{}", "null", "[" * 100_000]:
        assert post(kind, text).status_code == 400
    assert "couldn’t be read" in pages_as(alice).get(reverse("media_settings")).text
    for size in (3, 6):
        refused = post(kind, EVENTS[kind](Overview="x" * size * 2**20))
        assert (refused.status_code, refused.json()["result"]) == (413, "too_large")
    assert not alice.imports.exists()


ODD = [None, True, -1, 10**30, 1e400, "", "\0\ud800", "9" * 5000, "0001-01-01T00:00:00+14:00"]
ODD += ["2025-13-45T00:00:00Z", [], [None], {}, {"a": []}]


@every_kind
@given(data=st.data())
def test_any_value_in_any_field_is_read_or_refused(kind, data):
    event = EVENTS[kind]()
    for part in [event, *(value for value in event.values() if isinstance(value, dict))]:
        part[data.draw(st.sampled_from(sorted(part)))] = data.draw(st.sampled_from(ODD))
    try:
        film = read_event(kind, json.dumps(event)).film
    except UnreadableEvent:
        return
    if film:
        assert film.facts == film.facts.cleaned()
        assert 0 < film.watched_at <= time.time()


def test_the_secret_is_hashed_replaced_and_revoked(alice, secret, client, pages_as):
    call_command("create_hook", "alice", stdout=(out := io.StringIO()))
    address = out.getvalue().strip()
    new = address.split("/")[-2]
    assert new not in str(Hook.objects.values().get())
    assert new not in pages_as(alice).get(reverse("media_settings")).text
    assert client.get(address).status_code == 200
    assert send(client, secret, "plex", plex()).status_code == 404
    User.objects.update(is_active=False)
    assert client.get(address).status_code == 404
    User.objects.update(is_active=True)
    revoke_hook(user=alice)
    assert client.get(address).status_code == 404


def test_home_asks_until_the_film_is_rated_or_dismissed(post, alice, pages_as):
    now = int(time.time())
    post("jellyfin", jellyfin(Name="Old", Provider_imdb="tt1", Provider_tmdb=""))
    post("jellyfin", jellyfin(now - 60, Name="Heat", Provider_imdb="tt2", Provider_tmdb=""))
    post("jellyfin", jellyfin(now))
    alien, heat = films_to_rate(alice)
    assert (alien.title, heat.title) == ("Alien", "Heat")
    rate(user=alice, movie=alien, stars=4)
    pages_as(alice).post(reverse("how_was_it_dismiss", args=[heat.pk]))
    assert films_to_rate(alice) == []


def test_radarr_gets_what_is_not_owned(trained_site, alice, secret, client):
    def listed(query):
        return client.get(f"/hooks/{secret}/radarr/?{query}").json()

    for movie in trained_site.films:
        Movie.objects.filter(pk=movie.pk).update(tmdb_id=movie.pk)
    rate(user=alice, movie=trained_site.horror[0], stars=5)
    first = listed("list=recommendations")
    assert (len(first), len(listed("list=recommendations&limit=25"))) == (20, 25)

    owned = Movie.objects.get(tmdb_id=first[0]["id"])
    server = Server.objects.create(kind="plex", remote_id="1")
    library = Library.objects.create(server=server)
    copy = Copy.objects.create(server=server, library=library, movie=owned)
    Access.objects.create(user=alice, copy=copy)
    assert listed("list=recommendations") == first[1:]

    alien = make_movie("Alien", imdb_id=78748, tmdb_id=348_000, minimum_age=17)
    for movie in [owned, alien, make_movie("Up", imdb_id=1049413, minimum_age=0), make_movie("X")]:
        set_mark(user=alice, movie=movie, kind="watchlist", on=True)
    up = {"title": "Up", "imdb_id": "tt1049413"}
    assert listed("list=watchlist") == [
        up,
        {"id": 348_000, "title": "Alien", "imdb_id": "tt0078748"},
    ]
    User.objects.filter(pk=alice.pk).update(age_limit=10)
    assert listed("list=watchlist") == [up]
    assert "?list=watchlist" in listed("list=other")["detail"]


def test_a_film_that_could_be_either_of_two_waits_for_the_member(post, alice):
    make_movie("Alien", 1979)
    make_movie("Alien", 1979)
    assert post("plex", plex()).json()["result"] == "unsettled"
    assert alice.imports.get().rows.get().outcome == "ambiguous"


def test_a_new_password_revokes_the_address(alice, secret, client):
    alice.set_password("another long password")
    alice.save()
    assert client.get(f"/hooks/{secret}/").status_code == 404
