from dataclasses import replace
from datetime import date, timedelta
from importlib.metadata import version

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from movierec.catalogue.enrichment import services, wikidata
from movierec.catalogue.enrichment import work as working
from movierec.catalogue.enrichment.models import EnrichmentJob, Service
from movierec.core import http
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.movies.services import edit_movie
from movierec.movies.sources import rating_from_reviews, votes_from_editions
from movierec.ratings.services import rate
from tests.factories import make_movie
from tests.servers import Reply


def facts(movie):
    return facts_of([movie.pk])[movie.pk]


def last_job():
    return EnrichmentJob.objects.latest("pk")


def an_hour_passes():
    EnrichmentJob.objects.update(finished_at=timezone.now() - timedelta(minutes=61))
    Service.objects.update(resting_until=timezone.now())


def test_nothing_leaves_until_it_is_turned_on(wiki, work):
    make_movie(imdb_id=78748)
    services.keep_up()
    with pytest.raises(ValidationError, match="Turn Wikidata on first"):
        services.request_job(kind="facts")
    with pytest.raises(ValidationError, match="e-mail or web address"):
        services.turn_on(name="wikidata", credential="me")
    wiki.turn_on()
    services.turn_off(name="wikidata")
    work()
    assert wiki.requests == []


def test_facts_are_added_to_what_we_have(wiki, work):
    alien = make_movie("Alien (Director's Cut)", imdb_id=78748, genres=["Thriller"])
    wiki.turn_on()
    work()
    assert replace(facts(alien), filled=()) == Facts(
        "Alien (Director's Cut)",
        1979,
        ("Alien", "Quái vật không gian", "Star Beast"),
        runtime=117,
        plot="A crew answers a signal.",
        release_date=date(1979, 5, 25),
        minimum_age=17,
        wikidata_id=1,
        wikipedia_article="Alien (film)",
        votes=votes_from_editions(80),
        outside_rating=rating_from_reviews(["9/10"]),
        sources=("wikidata", "wikipedia"),
        votes_source="wikidata",
        rating_source="wikidata",
        imdb_id=78748,
        tmdb_id=348,
        features={
            "genre": ("Thriller", "Horror", "Sci-Fi"),
            "director": ("Ridley Scott",),
            "writer": ("Dan O'Bannon",),
            "cast": ("Sigourney Weaver", "John Hurt"),
            "keyword": ("android", "science fiction horror", "monster"),
            "country": ("United Kingdom",),
        },
    )
    assert (
        wiki.requests[0].headers["User-Agent"] == f"movierec/{version('movierec')} (me@example.org)"
    )


def test_without_an_id_a_film_is_found_by_title_and_year(wiki, work):
    films = [("Heat", 1996), ("Heat", 1986), ('Say "When"', 2025), ("a\\u0022}", 1999)]
    movies = [make_movie(*film) for film in films]
    wiki.turn_on()
    work()
    assert [facts(movie).imdb_id for movie in movies] == [4, None, 9, None]
    assert (last_job().state, last_job().looked_at, last_job().found) == ("done", 4, 2)


def test_each_film_is_asked_about_once_unless_its_id_changes(wiki, work):
    heat, unknown = make_movie("Heat", 1995), make_movie("Unknown", imdb_id=99)
    wiki.turn_on()
    work()
    asked = len(wiki.requests)
    services.keep_up()
    work()
    assert len(wiki.requests) == asked
    edit_movie(movie=unknown, facts=Facts("Unknown", imdb_id=78748))
    services.keep_up()
    work()
    assert (last_job().looked_at, facts(unknown).runtime, facts(heat).imdb_id) == (1, 117, 4)


def test_members_films_are_listed_under_wikidatas_facts(wiki, work, alice):
    heat = make_movie("Heat", 1995)
    twin = make_movie("HEAT", 1995, imdb_id=4, listed=False)
    rate(user=alice, movie=twin, stars=4)
    anora = make_movie("anora", 2024, listed=False, directors=["Spam"])
    series = make_movie("Alien Nation", 2024, listed=False)

    make_movie("Our Wedding", 2024, listed=False)
    wiki.turn_on()
    work()
    assert set(Movie.objects.recommendable()) == {heat, anora}
    assert facts(series).is_series
    assert (facts(anora).title, facts(anora).features) == ("Anora", {})
    assert alice.ratings.get().movie == heat


def test_notable_releases_are_added_once(wiki, work):
    wiki.turn_on()
    make_movie("Anora", 2025)
    for _ in range(2):
        services.request_job(kind="releases", year_from=2023, year_to=2025)
        work()
    assert sorted(movie.title for movie in Movie.objects.listed()) == [
        "Anora",
        "Flow",
        'Say "When"',
    ]
    with pytest.raises(ValidationError):
        services.request_job(kind="releases", year_from=2025, year_to=2023)


@pytest.mark.parametrize(
    "fault",
    [
        Reply(b"Too many requests", 429, {"Retry-After": "0"}),
        Reply(b"java.util.concurrent.TimeoutException", 500),
        Reply(b""),
        Reply({}),
        Reply({"results": {"bindings": [{"item": "Q1"}]}}),
        Reply(b'{"results": {"bindings": [ java.util.concurrent.TimeoutException'),
        Reply({"results": {"bindings": []}}, cut=True),
    ],
)
def test_a_bad_reply_is_asked_for_again(wiki, work, fault):
    alien = make_movie(imdb_id=78748)
    wiki.first += [fault, None, fault]
    wiki.turn_on()
    work()
    assert (last_job().state, facts(alien).runtime, len(wiki.requests)) == ("done", 117, 5)


def test_a_time_out_marks_no_film_as_unknown(wiki, work, monkeypatch):
    alien = make_movie(imdb_id=78748)
    wiki.first += [Reply(delay=30)] * 3
    wiki.turn_on()
    with monkeypatch.context() as patch:
        patch.setattr(http, "TIMEOUT", 0.05)
        work()
    assert "isn’t answering" in last_job().error
    wiki.first.clear()
    an_hour_passes()
    services.keep_up()
    work()
    assert facts(alien).runtime == 117


@pytest.mark.parametrize("retry_after", ["120", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_after_a_429_nothing_is_sent_until_the_time_is_up(wiki, work, retry_after):
    make_movie(imdb_id=78748)
    wiki.first.append(Reply(status=429, headers={"Retry-After": retry_after}))
    wiki.turn_on()
    work()
    services.request_job(kind="search", query="alien")
    services.keep_up()
    work()
    assert "asked us to wait" in last_job().error
    assert [request.path for request in wiki.requests].count("/sparql") == 1


def test_requests_are_paced(wiki, work, monkeypatch):
    pauses = []
    monkeypatch.setattr(wikidata, "INTERVAL", 1000)
    monkeypatch.setattr(http.time, "sleep", pauses.append)
    make_movie(imdb_id=78748)
    wiki.turn_on()
    work()
    assert max(pauses) > 900


def test_a_job_takes_turns_and_goes_on_after_an_outage(wiki, work, monkeypatch):
    monkeypatch.setattr(working, "TIME_SLICE", 0)
    wiki.turn_on()
    wiki.first += [None, None, *[Reply(status=502)] * 3]
    services.request_job(kind="releases", year_from=2024, year_to=2025)
    EnrichmentJob.objects.update(batch=1)
    work()
    assert (last_job().state, Movie.objects.get().title) == ("failed", "Anora")

    an_hour_passes()
    wiki.requests.clear()
    services.keep_up()
    work()
    assert (last_job().state, last_job().found, len(wiki.requests)) == ("done", 3, 4)


def test_search_and_add_on_the_page(wiki, work, pages_as, admin, django_assert_max_num_queries):
    client = pages_as(admin)
    client.post("/manage/enrichment/wikidata/", {"credential": "https://example.org/"})
    page = client.post("/manage/enrichment/jobs/", {"kind": "search", "query": "ali"}, follow=True)
    assert "Waiting for a worker" in page.text
    assert wiki.requests == []
    work()
    with django_assert_max_num_queries(10):
        page = client.get("/manage/enrichment/")
    assert "Ridley Scott" in page.text
    assert "Alien Nation" not in page.text
    for _ in range(2):
        client.post(f"/manage/enrichment/jobs/{last_job().pk}/add/", {"item": "Q1"})
    assert Movie.objects.get().genres == ["Horror", "Sci-Fi"]


def test_search_and_add_through_the_api(wiki, work, api_as, admin, alice):
    api, url = api_as(admin), "/api/v1/enrichment/"
    choice = {"on": True, "credential": "me@example.org"}
    assert api_as(alice).put(f"{url}wikidata/", choice).status_code == 403
    assert api.put(f"{url}wikidata/", choice).json() == {"on": True, "languages": []}
    job = api.post(f"{url}jobs/", {"kind": "search", "query": "tt0000005"}).json()
    work()
    hits = f"{url}jobs/{job['id']}/hits/"
    (hit,) = api.get(hits).json()["results"]
    assert (hit["facts"]["title"], hit["movie"]) == ("Anora", None)
    assert api.post(hits, {"item": "Q1"}).status_code == 400
    assert api.post(hits, {"item": hit["item"]}).json()["title"] == "Anora"
