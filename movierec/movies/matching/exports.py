"""Finding the listed film that another service means: by id, then by title and year.

A whole list is matched at once, in a few queries for every 2,000 films.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from movierec.core.bulk import batches
from movierec.movies.facts import Facts
from movierec.movies.indexing import STOP_WORDS
from movierec.movies.matching.identity import ids_conflict
from movierec.movies.matching.likeness import Likeness, likeness, shape, spelling
from movierec.movies.models import Movie, Title
from movierec.movies.titles import parse_title, title_key, words

MOST_CANDIDATES = 6
MOST_COMPARED = 12
# A film is well known if it has this many votes, or is in this best-known share of the catalogue.
WELL_KNOWN_VOTES = 25_000
WELL_KNOWN_SHARE = 0.3


class Match(NamedTuple):
    """One film, or several to choose from, or neither."""

    movie_id: int | None = None
    candidates: tuple[int, ...] = ()
    loose: bool = False  # found by less than an id, or its very title and year


class Known(NamedTuple):
    """A film under one of its titles."""

    pk: int
    text: str
    key: str
    main: bool
    year: int | None
    imdb_id: int | None
    tmdb_id: int | None
    fame: int


def match_films(films: Sequence[Facts]) -> list[Match]:
    """A match for each film, in order. One without a title is looked up by its ids alone."""
    matches = [match for batch in batches(films) for match in _look_up(batch)]
    lost = [n for n, film in enumerate(films) if matches[n] == Match() and film.title and film.year]
    neighbours = _Neighbours([films[n] for n in lost])
    for n in lost:
        matches[n] = neighbours.match(films[n])
    return _without_rivals(matches)


def _look_up(films: Sequence[Facts]) -> list[Match]:
    by_imdb = _films_by("imdb_id", {film.imdb_id for film in films})
    by_tmdb = _films_by("tmdb_id", {film.tmdb_id for film in films if film.imdb_id not in by_imdb})
    matches = [_by_id(film, by_imdb.get(film.imdb_id), by_tmdb.get(film.tmdb_id)) for film in films]
    names = {n: _names(films[n]) for n, match in enumerate(matches) if match == Match()}
    by_key = defaultdict(list)
    for keys in batches(sorted({key for keyed in names.values() for key in keyed}), 10_000):
        for known in _titles(key__in=keys):
            by_key[known.key].append(known)
    well_known = 0 if all(films[n].year for n in names) else _well_known()
    for n, keyed in names.items():
        found = [known for key in keyed for known in by_key[key]]
        matches[n] = _by_title(films[n], keyed, found, well_known)
    return matches


def _films_by(field: str, ids: Collection[int | None]) -> dict[int | None, list[Known]]:
    movies = Movie.objects.listed().filter(**{f"{field}__in": set(ids) - {None}})
    fields = ["pk", "title", "sort_key", "listed", "year", "imdb_id", "tmdb_id", "popularity"]
    found: dict[int | None, list[Known]] = {}
    for known in map(Known._make, movies.values_list(*fields)):
        found.setdefault(getattr(known, field), []).append(known)
    return found


def _titles(**conditions: Any) -> Iterable[Known]:
    of_film = [f"movie__{name}" for name in ["year", "imdb_id", "tmdb_id", "popularity"]]
    titles = Title.objects.filter(movie__listed=True, **conditions)
    return map(Known._make, titles.values_list("movie_id", "text", "key", "main", *of_film))


def _names(film: Facts) -> dict[str, str]:
    """Its titles by key, the surest first. `Seven (a.k.a. Se7en)` is three."""
    given = [title for title in [film.title, *film.other_titles] if title]
    parsed = [parse_title(title) for title in given if title.endswith(")")]
    names: dict[str, str] = {}
    for name in given + [name for p in parsed for name in (p.title, *p.other_titles)]:
        names.setdefault(title_key(name), name)
    if given and not film.year:  # Dune is also Dune: Part One, as it was called later.
        for name in (f"{given[0]}: {part}" for part in ("Part One", "Chapter One")):
            names.setdefault(title_key(name), name)
    return names


def _by_id(film: Facts, imdb: list[Known] | None, tmdb: list[Known] | None) -> Match:
    key = title_key(film.title) if film.title and (len(imdb or ()) != 1) else None
    # IMDb retires ids, and data sets repeat TMDB's, so here the title has the last word.
    found = imdb or [
        known for known in tmdb or () if not ids_conflict(film, known) or known.key == key
    ]
    found = _narrow(found, lambda known: known.key == key, lambda known: known.year == film.year)
    return _choose(found)


def _by_title(film: Facts, names: dict[str, str], found: list[Known], well_known: int) -> Match:
    if not found:
        return Match()
    same_year = [known for known in found if known.year == film.year]
    found = [known for known in found if not ids_conflict(film, known)]
    if film.year:
        found = (
            [known for known in found if known.year == film.year]
            or [known for known in found if known.year and abs(known.year - film.year) == 1]
            or [known for known in found if not known.year]
        )
    if not found:
        return _ask(same_year if film.year else [])

    def as_spelled(known: Known) -> bool:
        return spelling(known.text) == spelling(names[known.key])

    if film.year and found[0].year == film.year:
        first_key = next(iter(names))
        found = _narrow(found, lambda k: k.key == first_key, as_spelled, lambda k: k.main)
        return _choose(found, loose=not any(map(as_spelled, found)))
    if not film.year and all(known.year and known.fame < well_known for known in found):
        return _ask(found)  # It may well be the namesake of a film that the catalogue lacks.
    return _choose(found, loose=True)


def _well_known() -> int:
    """The popularity from which a title alone is taken to mean that film."""
    ranked = Movie.objects.listed().order_by("-popularity").values_list("popularity", flat=True)
    at = int(ranked.count() * WELL_KNOWN_SHARE)
    return min([WELL_KNOWN_VOTES, *ranked[at : at + 1]])


class _Neighbours:
    """The titles of films from about the same years, for those that no key found."""

    def __init__(self, films: Sequence[Facts]) -> None:
        years = {film.year + step for film in films if film.year for step in (-1, 0, 1)}
        wanted = {word for film in films for word in self.words_of(film)}
        self.titles: dict[int | None, list[Known]] = defaultdict(list)
        self.keys: dict[int | None, list[str]] = defaultdict(list)
        self.by_word: dict[tuple[int | None, str], list[Known]] = defaultdict(list)
        self.shape = cache(shape)
        # Where both sides have IMDb ids, those have settled it.
        unsettled = {"movie__imdb_id": None} if all(film.imdb_id for film in films) else {}
        for known in _titles(movie__year__in=years, **unsettled):
            self.titles[known.year].append(known)
            self.keys[known.year].append(known.key)
            for word in wanted.intersection(words(known.text)):
                self.by_word[known.year, word].append(known)

    @staticmethod
    def words_of(film: Facts) -> set[str]:
        return set(words(" ".join([film.title, *film.other_titles]))) - STOP_WORDS

    def match(self, film: Facts) -> Match:
        shapes = [shape(name) for name in [film.title, *film.other_titles]]
        graded = defaultdict(list)
        for known in self.near(film):
            if not ids_conflict(film, known):
                grade = max(likeness(wanted, self.shape(known.text)) for wanted in shapes)
                graded[grade, known.year == film.year].append(known)
        sure = graded[Likeness.SAME, True] or graded[Likeness.SAME, False]
        if found := sure or graded[Likeness.LIKELY, True]:
            return _choose(found, loose=True)
        return _ask(graded[Likeness.LIKELY, False] + graded[Likeness.POSSIBLE, True])

    def near(self, film: Facts) -> set[Known]:
        """The few that share the rarest words with it, or the most letters."""
        assert film.year
        near: set[Known] = set()
        key, telling = title_key(film.title), sorted(self.words_of(film))
        for year in (film.year - 1, film.year, film.year + 1):
            shared: dict[Known, float] = defaultdict(float)
            for word in telling:
                sharing = self.by_word.get((year, word), ())
                for known in sharing:
                    shared[known] += 1 / len(sharing)
            near.update(sorted(shared, key=lambda k: (-shared[k], len(k.key)))[:MOST_COMPARED])
            alike = process.extract(
                key, self.keys[year], scorer=fuzz.ratio, score_cutoff=75, limit=3
            )
            near.update(self.titles[year][at] for _, _, at in alike)
        return near


def _narrow(found: list[Known], *preferences: Callable[[Known], bool]) -> list[Known]:
    for preferred in preferences:
        found = list(filter(preferred, found)) or found
    return found


def _choose(found: list[Known], loose: bool = False) -> Match:
    return Match(found[0].pk, loose=loose) if len({k.pk for k in found}) == 1 else _ask(found)


def _ask(found: list[Known]) -> Match:
    ranked = dict.fromkeys(known.pk for known in sorted(found, key=lambda k: (-k.fame, k.pk)))
    return Match(candidates=tuple(ranked)[:MOST_CANDIDATES])


def _without_rivals(matches: list[Match]) -> list[Match]:
    """A list seldom has one film under two names, so a loose match to a film that another row
    has too becomes a question."""
    claims = Counter(match.movie_id for match in matches)
    return [
        Match(candidates=(match.movie_id,))
        if match.movie_id and match.loose and claims[match.movie_id] > 1
        else match
        for match in matches
    ]
