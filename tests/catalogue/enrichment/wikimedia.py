"""A stand-in for Wikidata and Wikipedia. It runs our queries on a real SPARQL engine."""

from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from tests.servers import Reply

PREFIXES = """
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


class Wikimedia:
    """Answers at /sparql and /api. `articles` holds each title's item and introduction."""

    def __init__(self):
        self.store = Store()
        self.labels = {}
        self.articles = {}
        self.redirects = {}
        self.images = {}  # the address of each article's lead image

    def add(self, turtle):
        self.store.load(PREFIXES + turtle, RdfFormat.TURTLE)

    def __call__(self, request):
        address = urlsplit(request.path)
        params = dict(parse_qsl(request.body or address.query))
        if address.path == "/sparql":
            results = self.store.query(params["query"])
            return Reply(results.serialize(format=QueryResultsFormat.JSON))
        if address.path.startswith("/thumb/"):
            return Reply(b"\xff\xd8\xff" + bytes(2**19))
        if address.path != "/api":
            return Reply(b"Unauthorized User-Agent", 403)
        assert (params["format"], params["formatversion"]) == ("json", "2")
        if params["action"] == "wbsearchentities":
            start = params["search"].casefold()
            found = [item for item, label in self.labels.items() if label.startswith(start)]
            return Reply({"search": [{"id": item} for item in found[: int(params["limit"])]]})
        found = self.extracts(params["titles"].split("|"))
        for page in found["pages"] if params.get("pilicense") == "any" else []:
            if page["title"] in self.images:
                page["thumbnail"] = {"source": self.images[page["title"]]}
        return Reply({"query": found})

    def extracts(self, titles):
        assert len(titles) <= 20
        pages = []
        for title in dict.fromkeys(self.redirects.get(title, title) for title in titles):
            if title in self.articles:
                item, text = self.articles[title]
                pages.append(
                    {"title": title, "extract": text, "pageprops": {"wikibase_item": item}}
                )
            else:
                pages.append({"title": title, "missing": True})
        moved = [{"from": t, "to": self.redirects[t]} for t in titles if t in self.redirects]
        return {"pages": pages} | ({"redirects": moved} if moved else {})
