"""Stand-ins for the outside services. Wikidata's runs our queries on a real SPARQL engine."""

import json
import re
from urllib.parse import parse_qs

import pytest
from pyoxigraph import QueryResultsFormat, Store

from movierec.enrichment import client, services, tmdb, wikidata
from tests.servers import Reply, serving

PREFIXES = """
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX psn: <http://www.wikidata.org/prop/statement/value-normalized/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""
ALIEN = """
wd:Q1 skos:altLabel "Star Beast"@en ; rdfs:label "Quái vật không gian"@vi, "Obcy"@pl ;
  wdt:P4947 "348" ; wdt:P577 "1980-01-01T00:00:00Z"^^xsd:dateTime ;
  p:P2047 [ psn:P2047 [ wikibase:quantityAmount 7020.0 ] ] ;
  wdt:P57 wd:Q101 ; wdt:P161 wd:Q102, wd:Q103 ; wdt:P136 wd:Q104, wd:Q105 ;
  wdt:P921 wd:Q106 ; wdt:P495 wd:Q107 .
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
]
TOKEN = "head.body.signature"


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    for source in (wikidata, tmdb):
        monkeypatch.setattr(source, "INTERVAL", 0)
    monkeypatch.setattr(client, "RETRY_PAUSES", [0, 0])


@pytest.fixture
def wiki(db, monkeypatch):
    store = Store()
    films = "".join(
        f"wd:{item} wdt:P31 wd:{kind} ; rdfs:label {json.dumps(title)}@en ;"
        f' wdt:P577 "{year}-05-25T00:00:00Z"^^xsd:dateTime ; wdt:P345 "tt{imdb:07}" ;'
        f" wikibase:sitelinks {links} .\n"
        for item, title, year, imdb, links, kind in ITEMS
    )
    store.update(f"{PREFIXES} INSERT DATA {{ {films} {ALIEN} }}")

    def answer(request):
        (query,) = parse_qs(request.body)["query"]
        # These two are Wikidata's own additions to SPARQL.
        query = query.replace("hint:Prior hint:rangeSafe true .", "")
        query = re.sub(
            r'SERVICE wikibase:mwapi .*mwapi:search (".*?") ; mwapi:language .*?Ordinal true }',
            r"?item rdfs:label ?rank . FILTER(STRSTARTS(LCASE(?rank), LCASE(\1)))",
            query,
        )
        return Reply(store.query(PREFIXES + query).serialize(format=QueryResultsFormat.JSON))

    with serving(answer) as server:
        server.turn_on = lambda: services.turn_on(name="wikidata", credential="me@example.org")
        monkeypatch.setattr(wikidata, "ADDRESS", f"{server.url}/sparql")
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
