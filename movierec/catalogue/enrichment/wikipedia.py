"""English Wikipedia's articles, whose introductions serve as plots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from movierec.core.bulk import batches
from movierec.core.http import Client, ServiceError
from movierec.movies.facts import Facts
from movierec.movies.sources import WIKIPEDIA

T = TypeVar("T")

INTERVAL = 0.5  # seconds between requests; Wikimedia allows 200 a minute
ARTICLES_PER_REQUEST = 20  # the most that TextExtracts gives
# The later paragraphs of a long introduction are about the making of a film and its takings.
ENOUGH_TEXT = 400


def action_api(client: Client, url: str, read: Callable[[Any], T], **params: object) -> T:
    """Ask a MediaWiki site, which reports its errors inside a reply with status 200."""

    def checked(reply: Any) -> T:
        if "error" in reply:
            details = {"host": urlsplit(url).hostname, "reason": reply["error"]["info"][:160]}
            raise ServiceError(_("%(host)s refused the request: “%(reason)s”.") % details)
        return read(reply)

    params |= {"format": "json", "formatversion": 2}
    return client.request("GET", url, checked, INTERVAL, params=params)


def with_plots(client: Client, films: Mapping[str, Facts]) -> dict[str, Facts]:
    """The same films, by Wikidata item, with the introduction of each one's article."""
    found: dict[str, dict[str, Any]] = {}
    articles = sorted({facts.wikipedia_article for facts in films.values()} - {""})
    for batch in batches(articles, ARTICLES_PER_REQUEST):
        found |= pages(client, batch, "extracts", exintro=1, explaintext=1, exlimit=len(batch))
    described = dict(films)
    for item, facts in films.items():
        page = found.get(facts.wikipedia_article, {})
        if is_about(page, item) and page.get("extract"):
            described[item] = replace(
                facts,
                plot=_opening(page["extract"]),
                wikipedia_article=page["title"],
                sources=[WIKIPEDIA],
            )
    return described


def is_about(page: Mapping[str, Any], item: str) -> bool:
    """A film's title may redirect to the article on its series, its book or its director."""
    return page.get("pageprops", {}).get("wikibase_item", item) == item


def pages(
    client: Client, articles: Sequence[str], prop: str, **options: object
) -> dict[str, dict[str, Any]]:
    """One property of each article, by the title that it was asked for under."""

    def read(reply: Any) -> dict[str, dict[str, Any]]:
        found = reply["query"]
        pages = {page["title"]: page for page in found["pages"]}
        for renaming in [*found.get("redirects", []), *found.get("normalized", [])]:
            if "tofragment" not in renaming:
                pages[renaming["from"]] = pages.get(renaming["to"], {})
        return pages

    return action_api(
        client,
        settings.WIKIPEDIA_API_URL,
        read,
        action="query",
        prop=f"{prop}|pageprops",
        ppprop="wikibase_item",
        redirects=1,
        titles="|".join(articles),
        **options,
    )


def _opening(introduction: str) -> str:
    text = ""
    for paragraph in introduction.splitlines():
        if len(text) < ENOUGH_TEXT:
            text = f"{text} {paragraph}".strip()
    return text
