"""Serve a CSV of films as Wikidata and Wikipedia would, to try a full load without them.

    python -m benchmarks.wikidata_stand_in FILMS.csv

It prints the settings that point a site at it. The first query service refuses every request, as
the real successor did during its trial. Votes become numbers of sitelinks.
"""

import argparse
import json
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from movierec.catalogue.readers.metadata import read_films
from movierec.catalogue.readers.rows import Problems
from movierec.movies.facts import Facts
from movierec.movies.sources import votes_from_editions
from tests.catalogue.enrichment.wikimedia import Wikimedia
from tests.servers import serving

PROPERTIES = {
    **{"director": "P57", "writer": "P58", "cast": "P161"},
    **{"genre": "P136", "keyword": "P921", "country": "P495"},
}
FIRST_THING = 10_000_000


def literal(text: str) -> str:
    return f"{json.dumps(text, ensure_ascii=False)}@en"


def triples(item: str, film: Facts, thing: Callable[[str], str]) -> Iterator[str]:
    sitelinks = next(n for n in range(2, 400) if (votes_from_editions(n) or 0) >= (film.votes or 0))
    rank = "wikibase:rank wikibase:NormalRank"
    yield f"wd:{item} wdt:P31 wd:Q11424 ; rdfs:label {literal(film.title)} ."
    yield f'wd:{item} wdt:P345 "tt{film.imdb_id:07}" ; wikibase:sitelinks {sitelinks} .'
    day = f'"{film.year}-01-01T00:00:00Z"^^xsd:dateTime'
    vague = f"[ psv:P577 [ wikibase:timeValue {day} ; wikibase:timePrecision 9 ] ]"
    yield f"wd:{item} wdt:P577 {day} ; p:P577 {vague} ."
    if film.runtime:
        seconds = f"[ wikibase:quantityAmount {film.runtime * 60} ]"
        yield f"wd:{item} p:P2047 [ {rank} ; psn:P2047 {seconds} ] ."
    if film.outside_rating:
        yield f'wd:{item} p:P444 [ {rank} ; ps:P444 "{film.outside_rating}/10" ] .'
    for kind, name in PROPERTIES.items():
        for value in film.features.get(kind, ()):
            yield f"wd:{item} wdt:{name} wd:{thing(value)} ."
    yield (
        f"<https://en.wikipedia.org/wiki/{item}> schema:about wd:{item} ; schema:isPartOf"
        f" <https://en.wikipedia.org/> ; schema:name {literal(article(film))} ."
    )


def article(film: Facts) -> str:
    return f"{film.title} ({film.year} film)".replace("|", " ")


def stand_in(films: list[Facts]) -> Wikimedia:
    wikimedia = Wikimedia()
    things: dict[str, str] = {}

    def thing(name: str) -> str:
        return things.setdefault(name, f"Q{FIRST_THING + len(things)}")

    for number, film in enumerate(films, 1_000_000):
        item = f"Q{number}"
        wikimedia.add("\n".join(triples(item, film, thing)))
        wikimedia.labels[item] = film.title.casefold()
        wikimedia.articles[article(film)] = (item, film.plot)
    labels = (f"wd:{q} rdfs:label {literal(n)} ; wikibase:sitelinks 1 ." for n, q in things.items())
    wikimedia.add("\n".join(labels))
    return wikimedia


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("films", type=Path)
    films = [film.cleaned() for film in read_films(parser.parse_args().films, Problems())]
    with serving(stand_in(films)) as server:
        print(f"MOVIEREC_WIKIDATA_SPARQL_URLS={server.url}/closed,{server.url}/sparql")
        print(f"MOVIEREC_WIKIDATA_API_URL={server.url}/api")
        print(f"MOVIEREC_WIKIPEDIA_API_URL={server.url}/api", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
