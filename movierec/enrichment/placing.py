"""Putting what Wikidata says into the catalogue."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from movierec.curation.merging import merge_movies
from movierec.enrichment.models import Lookup
from movierec.enrichment.wikidata import Wikidata
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.models import Movie
from movierec.movies.queries import lookalikes
from movierec.movies.titles import title_key


def identify(wikidata: Wikidata, movies: Sequence[Movie]) -> dict[int, str]:
    """The item of each film that has exactly one: by IMDb id, or else by title and year."""
    by_id = wikidata.by_imdb_id({movie.imdb_id for movie in movies if movie.imdb_id})
    by_title = wikidata.by_title({m.title for m in movies if m.year and not m.imdb_id})
    found = {}
    for movie in movies:
        if movie.imdb_id:
            items = list(by_id.get(movie.imdb_id, ()))
        else:
            years = by_title.get(movie.title, {})
            gaps = {item: abs(year - (movie.year or 0)) for item, year in years.items()}
            nearest = min([*gaps.values(), 1])
            items = [item for item, gap in gaps.items() if gap == nearest]
        if len(items) == 1:
            found[movie.pk] = items[0]
    return found


@transaction.atomic
def describe(movie: Movie, item: str, facts: Facts | None) -> bool:
    """Give one of our films the facts of its item, confirming it if a member brought it.

    Returns whether they were taken.
    """
    current = Movie.objects.filter(pk=movie.pk, imdb_id=movie.imdb_id).first()
    if current is None:
        return False  # An admin has merged or corrected it since.
    ours = lookalikes({item: facts})[item] if facts else []
    same = [other for other in ours if other.listed and other != current]
    if current.listed:
        # A title and a year can't tell two of our films apart: there are two Emma (1996).
        trusted = bool(current.imdb_id) or not same
    else:
        # A member's file can pair any title with any id.
        trusted = facts is not None and _agree(current, facts) and len(same) < 2
    if facts is None or not trusted:
        _note(current.pk, "")
        return False
    if current.listed:
        services.complete_movies(facts={current.pk: facts})
    else:
        services.confirm_movies(facts={current.pk: facts})
        if same:
            current = merge_movies(duplicate=current, into=same[0])
    _note(current.pk, item)
    return True


@transaction.atomic
def add_missing(films: Mapping[str, Facts]) -> dict[str, int]:
    """List those of the films that the catalogue lacks. Gives their ids."""
    added = {}
    for item, facts in films.items():
        ours = lookalikes({item: facts})[item]
        if any(movie.listed for movie in ours):
            continue
        added[item] = services.add_movies(films=[facts])[0]
        _note(added[item], item)
        # Copies that members brought are asked about again, and so merged into this one.
        Lookup.objects.filter(movie__in=ours).delete()
    return added


def _agree(movie: Movie, facts: Facts) -> bool:
    keys = {title_key(title) for title in [facts.title, *facts.other_titles]}
    near = not movie.year or not facts.year or abs(movie.year - facts.year) <= 1
    return near and title_key(movie.title) in keys


def _note(movie_id: int, item: str) -> None:
    imdb_id = Movie.objects.values_list("imdb_id", flat=True).get(pk=movie_id)
    Lookup(movie_id=movie_id, item=item, imdb_id=imdb_id or 0).save()
