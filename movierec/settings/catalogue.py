"""Where the catalogue comes from, and how much of each source it takes."""

from movierec.settings.environment import env

# The query services are tried in this order. The second closes in 2027.
WIKIDATA_SPARQL_URLS = env.list(
    "MOVIEREC_WIKIDATA_SPARQL_URLS",
    default=["https://query-next.wikidata.org/sparql", "https://query.wikidata.org/sparql"],
)
WIKIDATA_API_URL = env.str("MOVIEREC_WIKIDATA_API_URL", "https://www.wikidata.org/w/api.php")
WIKIPEDIA_API_URL = env.str("MOVIEREC_WIKIPEDIA_API_URL", "https://en.wikipedia.org/w/api.php")
POSTERS_MB = env.int("MOVIEREC_POSTERS_MB", 400)
WIKIDATA_FILMS = env.int("MOVIEREC_WIKIDATA_FILMS", 30_000)

IMDB_FILES_URL = env.str("MOVIEREC_IMDB_FILES_URL", "https://datasets.imdbws.com")
IMDB_MIN_VOTES = env.int("MOVIEREC_IMDB_MIN_VOTES", 1000)

LETTERBOXD_URL = env.str("MOVIEREC_LETTERBOXD_URL", "https://letterboxd.com")
