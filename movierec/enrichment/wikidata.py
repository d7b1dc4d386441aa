"""Questions to Wikidata's query service, and its answers as facts."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext_noop

from movierec.core.files.text import parse_number
from movierec.core.jobs.services import JobFailed
from movierec.enrichment.client import Client
from movierec.movies.facts import Facts
from movierec.movies.genres import genres_within

ADDRESS = "https://query.wikidata.org/sparql"
INTERVAL = 1.0  # seconds between queries

# Film, feature film, short film, television film, animated film, animated feature film, animated
# short film, anime film, documentary film, silent film. Listing them spares the service a walk
# through every subclass of film.
FILM_CLASSES = [
    *("Q11424", "Q24869", "Q24862", "Q506240", "Q202866", "Q29168811", "Q17517379"),
    *("Q20650540", "Q93204", "Q226730"),
]
IS_A_FILM = (
    f"?item wdt:P31 ?class . FILTER(?class IN ({', '.join(f'wd:{c}' for c in FILM_CLASSES)}))"
)

# A film is notable if this many Wikipedias and their sister sites have a page on it.
NOTABLE_SITELINKS = 10
MOST_A_YEAR = 400
MOST_CAST = 10
MOST_HITS = 10

FACTS = """
SELECT ?item ?field ?value ?thing ?fame WHERE {
  VALUES ?item { %s }
  { ?item rdfs:label ?value . FILTER(LANG(?value) IN ("en", "mul", "vi")) BIND("label" AS ?field) }
  UNION
  { ?item skos:altLabel ?value . FILTER(LANG(?value) IN ("en", "mul")) BIND("alias" AS ?field) }
  UNION
  { ?item p:P2047/psn:P2047/wikibase:quantityAmount ?value . BIND("seconds" AS ?field) }
  UNION
  { VALUES (?property ?field) {
      (wdt:P31 "class") (wdt:P345 "imdb") (wdt:P4947 "tmdb") (wdt:P577 "date") (wdt:P1476 "title") }
    ?item ?property ?value }
  UNION
  { VALUES (?property ?field) { (wdt:P57 "director") (wdt:P161 "cast") (wdt:P725 "cast")
      (wdt:P136 "genre") (wdt:P921 "subject") (wdt:P495 "country") }
    ?item ?property ?thing . ?thing rdfs:label ?value ; wikibase:sitelinks ?fame .
    FILTER(LANG(?value) IN ("en", "mul")) }
}"""

# A row of an answer: the value of each variable, and under "language" that of ?value.
Binding = dict[str, str]


def headers(contact: str) -> dict[str, str]:
    agent = f"movierec/{version('movierec')} ({quote(contact, safe='@:/+?=&#%')})"
    return {"User-Agent": agent, "Accept": "application/sparql-results+json"}


@dataclass
class Wikidata:
    client: Client

    def by_imdb_id(self, imdb_ids: Collection[int]) -> dict[int, set[str]]:
        found = defaultdict(set)
        values = " ".join(f'"tt{each:07}"' for each in imdb_ids)
        query = f"SELECT ?item ?imdb WHERE {{ VALUES ?imdb {{ {values} }} ?item wdt:P345 ?imdb }}"
        for row in self._select(query) if imdb_ids else []:
            if imdb_id := _first_number([row.get("imdb", "")], r"tt(\d{1,10})"):
                found[imdb_id].add(row["item"])
        return found

    def by_title(self, titles: Collection[str]) -> dict[str, dict[str, int]]:
        """For each title, the year of each film that goes by it."""
        values = " ".join(f"{_literal(title)}@{tag}" for title in titles for tag in ("en", "mul"))
        query = (
            f"SELECT ?item ?name ?date WHERE {{ VALUES ?name {{ {values} }}"
            f" ?item rdfs:label|skos:altLabel ?name . {IS_A_FILM} ?item wdt:P577 ?date }}"
        )
        found: dict[str, dict[str, int]] = defaultdict(dict)
        for row in self._select(query) if titles else []:
            if year := _first_number([row.get("date", "")], r"(\d{4})-.*"):
                years = found[row.get("name", "")]
                years[row["item"]] = min(year, years.get(row["item"], year))
        return found

    def released(self, start: date, end: date) -> list[str]:
        """The notable films that came out from `start` to before `end`, best known first."""
        query = (
            "SELECT DISTINCT ?item ?links WHERE { ?item wdt:P577 ?date ."
            " hint:Prior hint:rangeSafe true ."
            f' FILTER(?date >= "{start}T00:00:00Z"^^xsd:dateTime'
            f' && ?date < "{end}T00:00:00Z"^^xsd:dateTime) {IS_A_FILM}'
            f" ?item wikibase:sitelinks ?links . FILTER(?links >= {NOTABLE_SITELINKS}) }}"
            f" ORDER BY DESC(?links) LIMIT {MOST_A_YEAR}"
        )
        return [row["item"] for row in self._select(query)]

    def search(self, text: str) -> list[str]:
        """The films whose name starts with the text, or that have it as their IMDb id."""
        if imdb := re.search(r"\btt(\d{7,10})\b", text):
            return sorted(self.by_imdb_id([int(imdb[1])]).get(int(imdb[1]), []))
        query = (
            "SELECT DISTINCT ?item ?rank WHERE { SERVICE wikibase:mwapi { bd:serviceParam"
            ' wikibase:endpoint "www.wikidata.org" ; wikibase:api "EntitySearch" ;'
            f' wikibase:limit 200 ; mwapi:search {_literal(text)} ; mwapi:language "en" .'
            " ?item wikibase:apiOutputItem mwapi:item . ?rank wikibase:apiOrdinal true }"
            f" {IS_A_FILM} }} ORDER BY ?rank LIMIT {MOST_HITS}"
        )
        return [row["item"] for row in self._select(query)]

    def facts(self, items: Collection[str]) -> dict[str, Facts]:
        """Of those items that are films and have a title."""
        fields: dict[str, dict[str, list[Binding]]] = {item: defaultdict(list) for item in items}
        for row in self._select(FACTS % " ".join(f"wd:{item}" for item in items)) if items else []:
            if row["item"] in fields and "value" in row:
                fields[row["item"]][row.get("field", "")].append(row)
        films = {
            item: _facts(found)
            for item, found in fields.items()
            if any(row["value"].rpartition("/")[2] in FILM_CLASSES for row in found["class"])
        }
        return {item: facts for item, facts in films.items() if facts.title}

    def _select(self, query: str) -> list[Binding]:
        rows = self.client.ask("POST", ADDRESS, _bindings, data={"query": query})
        if rows is None:
            raise JobFailed(gettext_noop("Wikidata’s query service is not at its address."))
        return rows


def _bindings(reply: Any) -> list[Binding]:
    rows = []
    for binding in reply["results"]["bindings"]:
        row = {name: str(term["value"]) for name, term in binding.items()}
        row["language"] = binding.get("value", {}).get("xml:lang", "")
        # An item's id goes into later queries, so nothing else may pass for one.
        if item := re.fullmatch(r".*/(Q[0-9]{1,18})", row.get("item", "")):
            rows.append(row | {"item": item[1]})
    return rows


def _facts(fields: dict[str, list[Binding]]) -> Facts:
    def values(field: str) -> list[str]:
        rows = sorted(fields[field], key=lambda r: (_rank(r), r["value"]))
        return [row["value"] for row in rows]

    def names(field: str) -> list[str]:
        """One name for each thing, the best known first. Wikidata has no billing order."""
        rows = sorted(
            fields[field], key=lambda r: (-(parse_number(r.get("fame", "")) or 0), _rank(r))
        )
        things: dict[str, str] = {}
        for row in rows:
            things.setdefault(row.get("thing", row["value"]), row["value"])
        return list(things.values())

    labels = [row["value"] for row in sorted(fields["label"], key=_rank) if _rank(row) < 2]
    title, *others = [*labels, *values("title"), *values("label"), *values("alias")] or [""]
    seconds = [number for value in values("seconds") if (number := parse_number(value))]
    genres = {phrase: genres_within(phrase) for phrase in names("genre")}
    return Facts(
        title=title,
        year=_first_number(values("date"), r"(\d{4})-.*"),
        other_titles=others,
        runtime=round(min(seconds) / 60) if seconds else None,
        imdb_id=_first_number(values("imdb"), r"tt(\d{1,10})"),
        tmdb_id=_first_number(values("tmdb"), r"(\d{1,10})"),
        features={
            "genre": [genre for named in genres.values() for genre in named],
            "director": names("director"),
            "cast": names("cast")[:MOST_CAST],
            "keyword": [*names("subject"), *(p for p, named in genres.items() if not named)],
            "country": names("country"),
        },
    ).cleaned()


def _rank(row: Binding) -> int:
    return {"en": 0, "mul": 1}.get(row["language"], 2)


def _first_number(values: Iterable[str], pattern: str) -> int | None:
    return next(
        (int(found[1]) for value in values if (found := re.fullmatch(pattern, value))), None
    )


def _literal(text: str) -> str:
    # SPARQL reads \u escapes before anything else, even after an escaped backslash.
    return json.dumps(" ".join(text.replace("\\", " ").split()), ensure_ascii=False)
