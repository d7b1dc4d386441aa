"""The rules that every kind of matching shares."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol, TypeVar

from movierec.movies.facts import Facts
from movierec.movies.models import Movie, RemovedMovie, Title
from movierec.movies.titles import title_key

K = TypeVar("K")

# From the surest to the least sure: data sets repeat TMDB's ids.
ID_FIELDS = ("imdb_id", "wikidata_id", "tmdb_id")


class Place(NamedTuple):
    """Where a source's film already is: as a listed film, and as copies that members brought."""

    listed: int | None = None
    unlisted: tuple[int, ...] = ()


class Identified(Protocol):
    @property
    def imdb_id(self) -> int | None: ...


def ids_conflict(film: Identified, other: Identified) -> bool:
    """Whether the surest kind of id that both have tells them apart."""
    for name in ID_FIELDS:
        one, two = getattr(film, name, None), getattr(other, name, None)
        if one and two:
            return bool(one != two)
    return False


def years_agree(one: int | None, other: int | None) -> bool:
    """Sources date a film by its premiere or by its release, which can be a year apart."""
    return not one or not other or abs(one - other) <= 1


def same_unlisted(wanted: Facts, known: Facts) -> bool:
    """Whether two members mean one film by the same title. Only ids excuse a year's difference."""
    if ids_conflict(wanted, known):
        return False
    if wanted.year and known.year and wanted.imdb_id and known.imdb_id:
        return years_agree(wanted.year, known.year)
    return wanted.year == known.year


def title_keys(film: Facts) -> set[str]:
    return {title_key(title) for title in [film.title, *film.other_titles] if title}


def were_removed(films: Mapping[K, Facts]) -> set[K]:
    """Those that an admin deleted or merged away: by id, or by title and year if no id differs."""
    removed = list(RemovedMovie.objects.all()) if films else []
    imdb_ids = {movie.imdb_id for movie in removed} - {None}
    wikidata_ids = {movie.wikidata_id for movie in removed} - {None}
    titled = {(movie.title_key, movie.year): movie for movie in removed if movie.title_key}

    def was_removed(film: Facts) -> bool:
        if film.imdb_id in imdb_ids or film.wikidata_id in wikidata_ids:
            return True
        namesake = titled.get((title_key(film.title), film.year)) if titled else None
        return namesake is not None and not ids_conflict(film, namesake)

    return {each for each, film in films.items() if was_removed(film)}


def lookalikes(films: Mapping[K, Facts]) -> dict[K, list[Movie]]:
    """The catalogue's films, listed or not, that each of these may be, the likeliest first.

    Those are the films with its IMDb id, and the films with no other id that share a title and
    are within a year of it.
    """
    keys = {each: title_keys(facts) for each, facts in films.items()}
    titles = Title.objects.filter(key__in=set().union(*keys.values())).select_related("movie")
    named = [(title.key, title.movie) for title in titles]
    imdb_ids = {facts.imdb_id for facts in films.values() if facts.imdb_id}
    same_id = list(Movie.objects.filter(imdb_id__in=imdb_ids).order_by("pk")) if imdb_ids else []
    found = {}
    for each, facts in films.items():
        gaps = {
            movie: abs(movie.year - facts.year) if movie.year and facts.year else 0.5
            for key, movie in named
            if key in keys[each]
            and not (movie.imdb_id and facts.imdb_id)
            and years_agree(movie.year, facts.year)
        }
        near = sorted(gaps, key=lambda movie: (gaps[movie], movie.pk))
        found[each] = [movie for movie in same_id if movie.imdb_id == facts.imdb_id] + near
    return found
