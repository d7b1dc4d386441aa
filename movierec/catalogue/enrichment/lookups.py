"""Looking up the site's own films on Wikidata, and putting what it says into the catalogue."""

import re
from collections.abc import Collection, Sequence

from django.db import transaction

from movierec.catalogue.curation.joining import Joined, join_films
from movierec.catalogue.enrichment.loading import load_films
from movierec.catalogue.enrichment.models import Lookup
from movierec.catalogue.enrichment.wikidata import MOST_HITS, Wikidata, Years
from movierec.movies import sources
from movierec.movies.facts import Facts
from movierec.movies.matching import years_agree
from movierec.movies.models import Movie
from movierec.movies.services import lock_movies


def look_up(wikidata: Wikidata, movies: Sequence[Movie]) -> int:
    """Describe these films, and list those that members brought. Returns how many were found."""
    items = wikidata.by_imdb_id({movie.imdb_id for movie in movies if movie.imdb_id})
    without_id = [movie for movie in movies if movie.year and not movie.imdb_id]
    by_title = wikidata.by_title({movie.title for movie in without_id})
    for movie in without_id:
        candidates = _of_its_year(movie, by_title.get(movie.title, {}))
        if not candidates and not movie.listed:
            # A query needs the exact spelling, while a search forgives case and accents.
            candidates = _of_its_year(movie, wikidata.years(wikidata.search(movie.title)))
        items |= candidates
    films = list(wikidata.facts(sorted(items)).values())
    joined = join_films(source=sources.WIKIDATA, films=films, add=False)
    movie_ids = [movie.pk for movie in movies]
    _note_lookups([*movie_ids, *filter(None, joined.movie_ids)])
    # A member's film that is gone by now was merged into the one that Wikidata named.
    return len(movies) - Movie.objects.filter(pk__in=movie_ids, wikidata_id=None).count()


def find_films(wikidata: Wikidata, text: str) -> dict[str, Facts]:
    """The films whose name starts with the text, or that have it as their IMDb id."""
    if imdb := re.search(r"\btt(\d{7,10})\b", text):
        items = sorted(wikidata.by_imdb_id([int(imdb[1])]))
    else:
        items = wikidata.search(text)
    films = [(item, facts) for item, facts in wikidata.facts(items).items() if not facts.is_series]
    return dict(films[:MOST_HITS])


def add_films(films: Sequence[Facts]) -> Joined:
    joined = load_films(source=sources.WIKIDATA, films=films)
    _note_lookups([pk for pk in joined.movie_ids if pk])
    return joined


def _of_its_year(movie: Movie, years: Years) -> set[str]:
    return {item for item, year in years.items() if years_agree(year, movie.year)}


@transaction.atomic
def _note_lookups(movie_ids: Collection[int]) -> None:
    movies = Movie.objects.filter(pk__in=lock_movies(movie_ids))
    Lookup.objects.bulk_create(
        [
            Lookup(movie_id=pk, item=f"Q{item}" if item else "", imdb_id=imdb_id or 0)
            for pk, item, imdb_id in movies.values_list("pk", "wikidata_id", "imdb_id")
        ],
        update_conflicts=True,
        unique_fields=["movie"],
        update_fields=["item", "imdb_id", "asked_at"],
    )
