"""Loading the whole catalogue from Wikidata, and keeping it up to date."""

import time
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from movierec.catalogue.enrichment import services, wikidata
from movierec.catalogue.enrichment import work as working
from movierec.catalogue.enrichment.models import EnrichmentJob, Lookup, Service
from movierec.core import http
from movierec.core.jobs import services as jobs
from movierec.movies.genres import genres_within
from movierec.movies.models import Movie
from movierec.movies.queries import facts_of
from movierec.movies.services import edit_movie
from movierec.ratings.services import rate
from tests.catalogue.enrichment.wikimedia import Wikimedia
from tests.factories import make_movie
from tests.servers import Reply

BEST_KNOWN_FIRST = ["Alien", "Heat", "Anora", "Flow", "Emma", 'Say "When"', "Emma", "Coming Soon"]


def titles():
    return list(Movie.objects.order_by("pk").values_list("title", flat=True))


def last_load():
    return EnrichmentJob.objects.filter(kind="wikidata").latest("pk")


def let_pass(**span):
    EnrichmentJob.objects.update(finished_at=timezone.now() - timedelta(**span))
    Lookup.objects.update(asked_at=F("asked_at") - timedelta(**span))


def facts_queries(wiki):
    return [request.body for request in wiki.requests if "UNION" in request.body]


def test_one_button_loads_the_catalogue(wiki, work, pages_as, admin):
    client = pages_as(admin)
    assert "no films yet" in client.get("/manage/catalogue/").text
    services.keep_up()
    work()
    assert wiki.requests == []

    form = {"source": "wikidata", "contact": "me"}
    assert "can reach you." in client.post("/manage/catalogue/update/", form, follow=True).text
    for _ in range(2):
        client.post("/manage/catalogue/update/", form | {"contact": "me@example.org"})
    assert "every 2s" in client.get("/manage/catalogue/").text
    work()
    assert titles() == BEST_KNOWN_FIRST
    assert EnrichmentJob.objects.get().request_count == len(wiki.requests)
    page = client.get("/manage/catalogue/").text
    assert "Added: 8" in page
    assert "Next update" in page


def test_vague_dates_and_other_subjects_articles_are_not_taken(wiki, work):
    wiki.load()
    work()
    anora, flow = Movie.objects.get(title="Anora"), Movie.objects.get(title="Flow")
    assert (anora.year, anora.release_date, flow.plot) == (2024, None, "")


def test_it_stops_at_the_wanted_number_and_still_takes_coming_films(wiki, work, settings):
    settings.WIKIDATA_FILMS = 2
    wiki.load()
    work()
    assert [title for title in titles() if title != 'Say "When"'] == [
        "Alien",
        "Heat",
        "Coming Soon",
    ]
    assert not Movie.objects.recommendable().filter(title="Coming Soon").exists()


def test_it_joins_our_films_and_keeps_corrections(wiki, work, alice):
    heat, flow = make_movie("Heat", 1995), make_movie("flow", 2024, listed=False)
    obscure = make_movie("Obscure", 2024, listed=False)
    rate(user=alice, movie=flow, stars=4)
    wiki.load()
    work()
    assert sorted(titles()) == sorted([*BEST_KNOWN_FIRST, "Obscure"])
    assert Movie.objects.listed().filter(pk__in=[heat.pk, flow.pk, obscure.pk]).count() == 3

    alien = Movie.objects.get(title="Alien")
    edit_movie(movie=alien, facts=replace(facts_of([alien.pk])[alien.pk], runtime=116))
    let_pass(days=91)
    wiki.requests.clear()
    services.keep_up()
    work()
    assert "wd%3AQ1+" in facts_queries(wiki)[0]
    assert (Movie.objects.count(), Movie.objects.get(title="Alien").runtime) == (9, 116)


def test_each_week_it_fetches_only_new_and_recent_films(wiki, work):
    wiki.load()
    work()
    wiki.requests.clear()
    let_pass(days=6)
    services.keep_up()
    work()
    assert wiki.requests == []
    let_pass(days=7, minutes=1)
    services.keep_up()
    work()
    fetched = " ".join(facts_queries(wiki))
    assert "wd%3AQ10+" in fetched
    assert "wd%3AQ4+" not in fetched

    services.turn_off(name="wikidata")
    let_pass(days=8)
    wiki.requests.clear()
    services.keep_up()
    work()
    assert wiki.requests == []


def test_a_load_that_failed_goes_on_where_it_stopped(wiki, work, monkeypatch):
    monkeypatch.setattr(working, "TIME_SLICE", 0)
    wiki.first += [None, None, None, *[Reply(b"<h1>Bad Gateway</h1>", 502)] * 3]
    wiki.load()
    work()
    assert "HTTP 502: “Bad Gateway”" in last_load().error
    assert titles() == BEST_KNOWN_FIRST[:3]
    let_pass(minutes=61)
    wiki.requests.clear()
    services.keep_up()
    work()
    assert (last_load().state, titles()) == ("done", BEST_KNOWN_FIRST)
    assert "wd%3AQ4+" not in " ".join(facts_queries(wiki))


def test_the_query_services_are_tried_in_turn(wiki, work, settings):
    settings.WIKIDATA_SPARQL_URLS = [f"{wiki.url}/closed", f"{wiki.url}/sparql"]
    wiki.load()
    work()
    assert titles() == BEST_KNOWN_FIRST
    assert [request.path for request in wiki.requests].count("/closed") == 1

    settings.WIKIDATA_SPARQL_URLS = [f"{wiki.url}/closed", "nowhere://old.example"]
    wiki.load()
    work()
    assert "127.0.0.1 answered with HTTP 403: “Unauthorized User-Agent”" in last_load().error
    assert "old.example isn’t answering" in last_load().error


def test_a_redirected_query_keeps_its_body(wiki, work):
    wiki.first.append(Reply(status=301, headers={"Location": "/sparql?moved"}))
    wiki.load()
    work()
    assert wiki.requests[1].body == wiki.requests[0].body
    assert titles() == BEST_KNOWN_FIRST


def test_an_error_of_the_action_api_is_quoted(wiki, work):
    wiki.first += [None, None, Reply({"error": {"code": "readonly", "info": "Come back later"}})]
    wiki.load()
    work()
    assert "Come back later" in last_load().error


def test_the_command(wiki, capsys):
    with pytest.raises(CommandError, match="--contact"):
        call_command("import_catalogue")
    call_command("import_catalogue", "wikidata", "--contact", "me@example.org")
    assert f"(8 new). Requests: {len(wiki.requests)}." in capsys.readouterr().out
    with pytest.raises(CommandError, match="no file or folder"):
        call_command("import_catalogue", "wikidta")


def test_the_api(wiki, work, api_as, admin):
    api = api_as(admin)
    assert api.post("/api/v1/catalogue/wikidata/").status_code == 400
    assert api.post("/api/v1/catalogue/wikidata/", {"contact": "me@example.org"}).status_code == 202
    work()
    held = api.get("/api/v1/catalogue/").json()
    source = held.pop("sources")[0]
    assert held == {
        **{"films": 8, "newest_year": 2025, "unlisted": 0},
        **{"with_runtime": 1, "with_director": 1, "with_plot": 1},
    }
    assert (source["weekly"], source["job"]["state"]) == (True, "done")
    api.delete("/api/v1/catalogue/wikidata/")
    assert api.get("/api/v1/catalogue/").json()["sources"][0]["next_load_at"] is None


@pytest.mark.parametrize("refusal", [429, 504])
def test_a_load_finishes_at_one_query_a_minute(wiki, work, settings, monkeypatch, refusal):
    clock = SimpleNamespace(now=time.time(), answered=0)
    fake = SimpleNamespace(time=lambda: clock.now, monotonic=lambda: clock.now)
    fake.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    for module in (http, wikidata, working):
        monkeypatch.setattr(module, "time", fake)
    answer, troubles = Wikimedia.__call__, [None, None, Reply(status=refusal)]

    def limited(self, request):
        if request.path == "/sparql":
            if clock.now < clock.answered + 60:
                return Reply(status=429, headers={"Retry-After": "70"})
            clock.answered = clock.now
            if "UNION" in request.body and troubles:
                return troubles.pop() or answer(self, request)
        return answer(self, request)

    monkeypatch.setattr(Wikimedia, "__call__", limited)
    settings.WIKIDATA_SPARQL_URLS += [f"{wiki.url}/successor"]  # which refuses
    wiki.load()
    for minute in range(90):
        work()
        if last_load().state == "done":
            break
        if minute == 4:  # The site is restarted, and its admin presses the button again.
            jobs.cancel(last_load())
            wiki.load()
        clock.now += 80
        let_pass(hours=2)
        EnrichmentJob.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
        Service.objects.update(resting_until=timezone.now())
        jobs.revive_silent_jobs()
        services.keep_up()
    assert (last_load().state, titles()) == ("done", BEST_KNOWN_FIRST)
    assert Movie.objects.get(title="Flow").genres == ["Animation"]


@pytest.mark.parametrize(
    ("label", "genres"),
    [
        ("science fiction horror film", {"Sci-Fi", "Horror"}),
        ("romantic comedy", {"Romance", "Comedy"}),
        ("anime feature film", {"Animation"}),
        ("slasher film", {"Horror"}),
        ("gangster film", {"Crime"}),
        ("family drama", {"Drama"}),
        ("live-action/animated film", {"Animation"}),
        ("alternate history film", set()),
    ],
)
def test_genres_in_wikidatas_labels(label, genres):
    assert set(genres_within(label)) == genres
    assert "Children" not in genres_within("horror based on children's characters")
