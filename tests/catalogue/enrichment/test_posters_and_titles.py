import pytest
from django.core.exceptions import ValidationError

from movierec.catalogue.enrichment import queries, services
from movierec.movies import posters
from movierec.movies.models import Movie
from movierec.users.services import set_site_private
from tests.factories import make_movie
from tests.servers import Reply


def turn_on():
    services.turn_on(name="wikipedia", credential="me@example.org")


def with_posters():
    return set(Movie.objects.exclude(wikipedia_poster="").values_list("title", flat=True))


@pytest.fixture
def films(wiki):
    for n in range(1, 7):
        make_movie(f"F{n}", votes=1000 - n, wikipedia_article=f"F{n}", wikidata_id=n)
        wiki.wikimedia.articles[f"F{n}"] = (f"Q{n}", "")
        wiki.wikimedia.images[f"F{n}"] = f"{wiki.url}/thumb/{n}.jpg"


def test_posters_come_and_go_on_a_private_site_only(wiki, films, work, alice, pages_as):
    wiki.wikimedia.articles["F5"] = ("Q999", "It is about the book.")
    wiki.wikimedia.images["F6"] = "nowhere://else/6.jpg"
    posters.save("0123456789ab", b"a server's")
    with pytest.raises(ValidationError):
        turn_on()
    set_site_private(private=True)
    turn_on()
    work()
    assert with_posters() == {"F1", "F2", "F3", "F4"}
    assert not queries.awaiting_posters().exists()
    assert all("me@example.org" in request.headers["User-Agent"] for request in wiki.requests)
    film = Movie.objects.get(title="F1")
    url = f"/posters/{film.wikipedia_poster}.jpg"
    assert url in pages_as(alice).get(film.get_absolute_url()).text
    assert [pages_as(who).get(url).status_code for who in (alice, None)] == [200, 302]
    with pytest.raises(ValidationError):
        set_site_private(private=False)

    services.turn_off(name="wikipedia")
    work()
    assert not with_posters()
    assert not posters.stored_names(posters.WIKIPEDIA)
    assert posters.stored_names(posters.SERVERS) == {"0123456789ab"}


def test_the_best_known_fill_the_room(films, work, settings):
    settings.POSTERS_MB = 2
    set_site_private(private=True)
    turn_on()
    work()
    assert with_posters() == {"F1", "F2", "F3"}
    assert not queries.awaiting_posters().exists()


def test_a_refusal_stops_the_job_and_loses_no_film(wiki, films, work):
    wiki.first += [None, None, Reply(b"Slow down", 429)]
    set_site_private(private=True)
    turn_on()
    work()
    services.keep_up()
    work()
    assert (len(wiki.requests), queries.awaiting_posters().count()) == (3, 5)


def test_titles_come_in_a_language_that_is_chosen_later(wiki, work, admin, pages_as, api_as):
    def found():
        return api_as(admin).get("/api/v1/movies/?search=Obcy").json()["results"]

    wiki.load()
    work()
    assert not found()
    pages_as(admin).post("/manage/enrichment/languages/", {"languages": ["pl", "es"]})
    services.keep_up()
    work()
    assert [film["title"] for film in found()] == ["Alien"]
