"""Finding films on Wikidata, through its query service and its Action API.

The queries are standard SPARQL, which both the old service and its successor take.
"""

import json
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.utils.translation import gettext_noop

from movierec.catalogue.enrichment import wikidata_facts, wikipedia
from movierec.catalogue.enrichment.models import Service
from movierec.catalogue.enrichment.wikidata_facts import (
    FILM_CLASSES,
    SERIES_CLASSES,
    Binding,
    first_number,
)
from movierec.core import http
from movierec.core.bulk import batches
from movierec.core.http import Client, RateLimited, ServiceError
from movierec.core.jobs.services import JobFailed
from movierec.movies.facts import Facts, imdb_const

INTERVAL = 1.0  # seconds between queries
FILMS_PER_QUERY = 100
TITLES_PER_QUERY = 25
MOST_HITS = 10
MOST_SEARCHED = 50  # items of any kind, among which the films are then picked

PREFIXES = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX psn: <http://www.wikidata.org/prop/statement/value-normalized/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX schema: <http://schema.org/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""

# For each item, such as Q103569, the year in which it came out.
Years = dict[str, int]


NO_FILMS = gettext_noop("Wikidata answered, but with no films.")


class QueryTooSlow(ServiceError):
    """A service gave up on the query. A smaller one may do."""


def headers(contact: str) -> dict[str, str]:
    agent = f"movierec/{version('movierec')} ({quote(contact, safe='@:/+?=&#%')})"
    return {"User-Agent": agent, "Accept": "application/sparql-results+json, application/json"}


class Wikidata:
    def __init__(self, client: Client, first_endpoint: str = "") -> None:
        """`first_endpoint` is the query service that answered last time."""
        self.client = client
        self.endpoints = sorted(settings.WIKIDATA_SPARQL_URLS, key=first_endpoint.__ne__)

    def best_known(
        self,
        fewest_sitelinks: int,
        most_sitelinks: int | None = None,
        dates: tuple[date, date] | None = None,
    ) -> list[str]:
        """The films with pages on this many Wikimedia sites, those with the most first.

        `dates` keeps the films that are released from the first to before the second.
        """
        where = (
            f"VALUES ?class {{ {_items(FILM_CLASSES)} }} ?item wdt:P31 ?class ."
            f" ?item wikibase:sitelinks ?links . FILTER(?links >= {fewest_sitelinks})"
        )
        if most_sitelinks:
            where += f" FILTER(?links <= {most_sitelinks})"
        if dates:
            start, end = (f'"{day}T00:00:00Z"^^xsd:dateTime' for day in dates)
            where += f" ?item wdt:P577 ?date . FILTER(?date >= {start} && ?date < {end})"
        rows = self._select(f"SELECT DISTINCT ?item ?links WHERE {{ {where} }}")
        links = {row["item"]: first_number([row.get("links", "")], r"(\d+)") or 0 for row in rows}
        return sorted(links, key=lambda item: (-links[item], item))

    def by_imdb_id(self, imdb_ids: Collection[int]) -> set[str]:
        values = " ".join(f'"{imdb_const(each)}"' for each in imdb_ids)
        query = f"SELECT ?item WHERE {{ VALUES ?imdb {{ {values} }} ?item wdt:P345 ?imdb }}"
        return {row["item"] for row in self._select(query)} if imdb_ids else set()

    def by_title(self, titles: Collection[str]) -> dict[str, Years]:
        """For each title, the films and series that go by exactly that name."""
        found: dict[str, Years] = defaultdict(dict)
        for batch in batches(sorted(titles), TITLES_PER_QUERY):
            names = " ".join(f"{_literal(title)}@{tag}" for title in batch for tag in ("en", "mul"))
            named = f"VALUES ?name {{ {names} }} ?item rdfs:label|skos:altLabel ?name ."
            for name, years in self._dated(named).items():
                found[name] |= years
        return found

    def search(self, text: str) -> list[str]:
        """The items of any kind whose name starts with the text, in any case."""

        def read(reply: Any) -> list[str]:
            return [hit["id"] for hit in reply["search"] if re.fullmatch("Q[0-9]{1,18}", hit["id"])]

        return wikipedia.action_api(
            self.client,
            settings.WIKIDATA_API_URL,
            read,
            action="wbsearchentities",
            search=text[:250],
            language="en",
            type="item",
            limit=MOST_SEARCHED,
        )

    def years(self, items: Collection[str]) -> Years:
        """Of those of the items that are films or series."""
        return self._dated(f"VALUES ?item {{ {_items(items)} }}")[""] if items else {}

    def facts(self, items: Sequence[str]) -> dict[str, Facts]:
        """Of those of the items that are films or series, each with Wikipedia's introduction."""
        found: dict[str, Facts] = {}
        languages = Service.named(Service.Name.WIKIDATA).languages
        for batch in batches(items, FILMS_PER_QUERY):
            rows = self._select(wikidata_facts.query(_items(batch), languages))
            if not rows:
                raise ServiceError(NO_FILMS)
            found |= wikidata_facts.read(batch, rows)
        return wikipedia.with_plots(self.client, found)

    def _dated(self, pattern: str) -> dict[str, Years]:
        """The films and series that fit the pattern, grouped by its ?name if it has one."""
        classes = ", ".join(f"wd:{each}" for each in [*FILM_CLASSES, *SERIES_CLASSES])
        query = (
            f"SELECT ?item ?name ?date WHERE {{ {pattern} ?item wdt:P31 ?class ."
            f" FILTER(?class IN ({classes})) ?item wdt:P577|wdt:P580 ?date }}"
        )
        found: dict[str, Years] = defaultdict(dict)
        for row in self._select(query):
            if year := first_number([row.get("date", "")], r"(\d{4})-.*"):
                years = found[row.get("name", "")]
                years[row["item"]] = min(year, years.get(row["item"], year))
        return found

    def _select(self, query: str) -> list[Binding]:
        """Ask each service in turn. The one that answers is asked first the next time."""
        data = {"query": PREFIXES + query}
        for pause in [0, *http.RETRY_PAUSES]:
            time.sleep(pause)
            failures: list[JobFailed] = []
            for url in self.endpoints:
                try:
                    rows = self.client.request(
                        "POST", url, _bindings, INTERVAL, retry=False, data=data
                    )
                except (RateLimited, ServiceError) as failure:
                    failures.append(failure)
                else:
                    self.endpoints.sort(key=url.__ne__)
                    return rows
            message = " ".join(map(str, failures))
            if any(isinstance(each, ServiceError) and each.timed_out for each in failures):
                raise QueryTooSlow(message)
        limits = (failure for failure in failures if isinstance(failure, RateLimited))
        raise next(limits, ServiceError(message))


def _bindings(reply: Any) -> list[Binding]:
    rows = []
    for binding in reply["results"]["bindings"]:
        row = {name: str(term["value"]) for name, term in binding.items()}
        row["language"] = binding.get("value", {}).get("xml:lang", "")
        # An item's id goes into later queries, so nothing else may pass for one.
        if item := re.fullmatch(r".*/(Q[0-9]{1,18})", row.get("item", "")):
            rows.append(row | {"item": item[1]})
    return rows


def _items(items: Iterable[str]) -> str:
    return " ".join(f"wd:{item}" for item in items)


def _literal(text: str) -> str:
    # SPARQL reads \u escapes before anything else, even after an escaped backslash.
    return json.dumps(" ".join(text.replace("\\", " ").split()), ensure_ascii=False)
