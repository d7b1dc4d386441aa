"""Stand-ins for the outside services, and the few films that they know."""

import json

import pytest

from movierec.catalogue.enrichment import lead_images, services, tmdb, wikidata, wikipedia
from movierec.core import http
from tests.catalogue.enrichment.wikimedia import Wikimedia
from tests.servers import Reply, serving

ALIEN = """
wd:Q1 skos:altLabel "Star Beast"@en ; rdfs:label "Quái vật không gian"@vi, "Obcy"@pl ;
  wdt:P4947 "348" ; wdt:P577 "1980-01-01T00:00:00Z"^^xsd:dateTime ;
  p:P2047 [ wikibase:rank wikibase:NormalRank ; psn:P2047 [ wikibase:quantityAmount 7020.0 ] ],
    [ wikibase:rank wikibase:DeprecatedRank ; psn:P2047 [ wikibase:quantityAmount 60.0 ] ] ;
  p:P444 [ wikibase:rank wikibase:NormalRank ; ps:P444 "9/10" ],
    [ wikibase:rank wikibase:DeprecatedRank ; ps:P444 "1%" ] ;
  wdt:P58 wd:Q108 ; wdt:P1657 wd:Q109 ;
  wdt:P57 wd:Q101 ; wdt:P161 wd:Q102, wd:Q103 ; wdt:P136 wd:Q104, wd:Q105 ;
  wdt:P921 wd:Q106 ; wdt:P495 wd:Q107 .
<https://en.wikipedia.org/wiki/Alien_(1979_film)> schema:about wd:Q1 ;
  schema:isPartOf <https://en.wikipedia.org/> ; schema:name "Alien (1979 film)"@en .
<https://en.wikipedia.org/wiki/Flow_(film)> schema:about wd:Q6 ;
  schema:isPartOf <https://en.wikipedia.org/> ; schema:name "Flow (film)"@en .
wd:Q5 p:P577 [ psv:P577 [
  wikibase:timeValue "2024-05-25T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 9 ] ] .
wd:Q108 rdfs:label "Dan O'Bannon"@en ; wikibase:sitelinks 30 .
wd:Q109 rdfs:label "R"@en ; wikibase:sitelinks 0 .
wd:Q101 rdfs:label "Ridley Scott"@mul ; wikibase:sitelinks 90 .
wd:Q102 rdfs:label "John Hurt"@en, "J. Hurt"@mul ; wikibase:sitelinks 70 .
wd:Q103 rdfs:label "Sigourney Weaver"@en ; wikibase:sitelinks 80 .
wd:Q104 rdfs:label "science fiction horror film"@en ; wikibase:sitelinks 9 .
wd:Q105 rdfs:label "monster film"@en ; wikibase:sitelinks 8 .
wd:Q106 rdfs:label "android"@en ; wikibase:sitelinks 7 .
wd:Q107 rdfs:label "United Kingdom"@en ; wikibase:sitelinks 300 .
"""
# Item, title, year, IMDb id, sitelinks, class.
ITEMS = [
    ("Q1", "Alien", 1979, 78748, 80, "Q11424"),
    ("Q2", "Emma", 1996, 2, 30, "Q11424"),
    ("Q3", "Emma", 1996, 3, 12, "Q506240"),
    ("Q4", "Heat", 1995, 4, 60, "Q11424"),
    ("Q5", "Anora", 2024, 5, 50, "Q11424"),
    ("Q6", "Flow", 2024, 6, 40, "Q202866"),
    ("Q7", "Obscure", 2024, 7, 1, "Q11424"),
    ("Q8", "Alien Nation", 2024, 8, 40, "Q5398426"),  # a series
    ("Q9", 'Say "When"', 2025, 9, 20, "Q11424"),
    ("Q10", "Coming Soon", 2099, 10, 3, "Q11424"),
]
TOKEN = "head.body.signature"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for source in (wikidata, wikipedia, tmdb, lead_images):
        monkeypatch.setattr(source, "INTERVAL", 0)
    monkeypatch.setattr(http, "RETRY_PAUSES", [0, 0])


@pytest.fixture
def wiki(db, settings):
    wikimedia = Wikimedia()
    films = "".join(
        f"wd:{item} wdt:P31 wd:{kind} ; rdfs:label {json.dumps(title)}@en ;"
        f' wdt:P577 "{year}-05-25T00:00:00Z"^^xsd:dateTime ; wdt:P345 "tt{imdb:07}" ;'
        f" wikibase:sitelinks {links} .\n"
        for item, title, year, imdb, links, kind in ITEMS
    )
    wikimedia.add(films + ALIEN)
    wikimedia.labels = {item: title.casefold() for item, title, *_ in ITEMS}
    wikimedia.redirects = {"Alien (1979 film)": "Alien (film)", "Flow (film)": "A director"}
    wikimedia.articles = {
        "Alien (film)": ("Q1", "A crew answers a signal."),
        "A director": ("Q999", "He makes films."),
    }
    with serving(wikimedia) as server:
        server.wikimedia = wikimedia
        server.turn_on = lambda: services.turn_on(name="wikidata", credential="me@example.org")
        server.load = lambda: services.update_catalogue(source="wikidata", contact="me@example.org")
        settings.WIKIDATA_SPARQL_URLS = [f"{server.url}/sparql"]
        settings.WIKIDATA_API_URL = settings.WIKIPEDIA_API_URL = f"{server.url}/api"
        yield server


@pytest.fixture
def themoviedb(db, monkeypatch):
    alien = {"id": 348, "poster_path": "/alien.jpg", "overview": "A crew answers a signal."}
    replies = {
        "/find/tt0078748?external_source=imdb_id": {"movie_results": [alien], "tv_results": []},
        "/find/tt0000008?external_source=imdb_id": {"movie_results": [], "tv_results": [alien]},
        "/movie/949": {"id": 949, "poster_path": None, "overview": "Thieves."},
        "/movie/666": {"id": 666, "poster_path": '/x.jpg" onload="'},
    }

    def answer(request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return Reply({"status_code": 7}, 401)
        known = request.path in replies
        return Reply(replies[request.path]) if known else Reply({"status_code": 34}, 404)

    with serving(answer) as server:
        server.turn_on = lambda token=TOKEN: services.turn_on(name="tmdb", credential=token)
        monkeypatch.setattr(tmdb, "ADDRESS", server.url)
        yield server
