"""Finding the catalogue's copies of a trusted source's films, without prompting anyone."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count

from movierec.core.bulk import batches
from movierec.movies.facts import Facts
from movierec.movies.matching.identity import (
    ID_FIELDS,
    Place,
    ids_conflict,
    title_keys,
    years_agree,
)
from movierec.movies.matching.unidentified import Unidentified
from movierec.movies.models import Movie, Title
from movierec.movies.titles import title_key

# Of two namesakes, a member is taken to mean one that has this many times the other's votes.
FAR_BETTER_KNOWN = 10


class Stored(NamedTuple):
    pk: int
    sort_key: str
    year: int | None
    listed: bool
    is_series: bool
    popularity: int
    imdb_id: int | None
    wikidata_id: int | None
    tmdb_id: int | None


class SourceMatcher:
    """Matches a list of cleaned facts a part at a time, knowing the namesakes in all of it."""

    def __init__(self, films: Sequence[Facts]) -> None:
        self.films = films
        self.keys = [title_keys(film) for film in films]
        self.ids = [
            [(name, value) for name in ID_FIELDS if (value := getattr(film, name))]
            for film in films
        ]
        self.namesakes: dict[str, list[int]] = defaultdict(list)
        # For each film, the position of its first mention in the list.
        self.firsts: list[int] = []
        by_id: dict[tuple[str, int], int] = {}
        for at, (film, ids) in enumerate(zip(films, self.ids, strict=True)):
            earlier = [by_id[each] for each in ids if each in by_id] + [
                other
                for other in self.namesakes[title_key(film.title)]
                if films[other].year == film.year
            ]
            first = next((other for other in earlier if _compatible(film, films[other])), at)
            self.firsts.append(first)
            if first == at:
                by_id.update(dict.fromkeys(ids, at))
                for key in self.keys[at]:
                    self.namesakes[key].append(at)
        self.distinct = [at for at, first in enumerate(self.firsts) if at == first]

    def unchanged(self, digests: Mapping[int, int]) -> dict[int, int]:
        """The id of each film that was last described in just this way, by position.

        One that shares a title or an id with an unlisted film is left out: that may be its copy.
        """
        stored: dict[int | None, int] = {}
        for batch in batches(list(digests.values()), 10_000):
            movies = Movie.objects.filter(source_digest__in=batch)
            stored.update(movies.values_list("source_digest", "pk"))
        if not stored:
            return {}
        unlisted = Movie.objects.filter(listed=False)
        keys = set(Title.objects.filter(movie__in=unlisted).values_list("key", flat=True))
        ids = {pair for row in unlisted.values(*ID_FIELDS) for pair in row.items()}
        return {
            at: stored[digest]
            for at, digest in digests.items()
            if digest in stored and keys.isdisjoint(self.keys[at]) and ids.isdisjoint(self.ids[at])
        }

    def places(self, positions: Sequence[int]) -> dict[int, Place]:
        by_id: dict[tuple[str, int], list[Stored]] = defaultdict(list)
        for name in ID_FIELDS:
            ids = {getattr(self.films[at], name) for at in positions} - {None}
            rows = Movie.objects.filter(**{f"{name}__in": ids}).values_list(*Stored._fields)
            for stored in map(Stored._make, rows):
                by_id[name, getattr(stored, name)].append(stored)
        by_key = _by_key({key for at in positions for key in self.keys[at]})
        shared = _shared({each.pk for found in by_id.values() for each in found if not each.listed})

        places = {}
        for at in positions:
            film = self.films[at]
            identified = [
                stored
                for name, value in self.ids[at]
                for stored in sorted(by_id.get((name, value), ()), key=_best_known)
                if not ids_conflict(film, stored)
                # TMDB numbers its series apart from its films.
                and (name != "tmdb_id" or film.is_series == stored.is_series)
            ]
            named = [
                stored
                for key in self.keys[at]
                for stored in by_key.get(key, ())
                if self._is_meant(at, key, stored)
            ]
            named.sort(key=lambda stored: (_distance(film, stored), _best_known(stored)))
            if any(stored.year == film.year for stored in named):
                # A member's film of the next year is then a namesake, such as the short before it.
                named = [each for each in named if each.listed or each.year == film.year]
            # A member's file can pair any title with any id, which must not mislead other members.
            copies = [
                stored
                for stored in identified
                if years_agree(film.year, stored.year)
                and (stored.sort_key in self.keys[at] or stored.pk not in shared)
            ]
            listed = next((stored.pk for stored in identified + named if stored.listed), None)
            unlisted = {stored.pk for stored in copies + named if not stored.listed}
            if not listed and (respelled := self._respelled.take(film)):
                if respelled.listed:
                    listed = respelled.pk
                elif not unlisted:
                    unlisted = {respelled.pk}
            places[at] = Place(listed, tuple(sorted(unlisted)))
        return places

    @cached_property
    def _respelled(self) -> Unidentified:
        def is_named(key: str, year: int) -> bool:
            return any(years_agree(self.films[at].year, year) for at in self.namesakes.get(key, ()))

        return Unidentified({film.year for film in self.films}, is_named)

    def _is_meant(self, at: int, key: str, stored: Stored) -> bool:
        """Whether this film, of all in the list that have the title, is the stored one."""
        claims = sorted(
            (_distance(film, stored), -(film.votes or 0), other)
            for other in self.namesakes[key]
            for film in [self.films[other]]
            if not ids_conflict(film, stored)
            and years_agree(film.year, stored.year)
            and bool(film.year) == bool(stored.year)
            and not (stored.listed and film.is_series != stored.is_series)
        )
        if not claims or claims[0][2] != at:
            return False
        if stored.listed or len(claims) == 1 or claims[0][0] < claims[1][0]:
            return True
        return claims[0][1] < FAR_BETTER_KNOWN * claims[1][1]


def _compatible(film: Facts, other: Facts) -> bool:
    return not ids_conflict(film, other) and film.is_series == other.is_series


def _distance(film: Facts, stored: Stored) -> tuple[bool, bool]:
    return film.year != stored.year, title_key(film.title) != stored.sort_key


def _best_known(stored: Stored) -> tuple[int, int]:
    return -stored.popularity, stored.pk


def _by_key(keys: Collection[str]) -> dict[str, list[Stored]]:
    found = defaultdict(list)
    for batch in batches(sorted(keys), 10_000):
        titles = Title.objects.filter(key__in=batch)
        for key, *row in titles.values_list("key", *(f"movie__{f}" for f in Stored._fields)):
            found[key].append(Stored._make(row))
    return found


def _shared(movie_ids: Collection[int]) -> set[int]:
    """Those of the films that several members brought."""
    movies = Movie.objects.filter(pk__in=movie_ids).alias(members=Count("brought_by"))
    return set(movies.filter(members__gt=1).values_list("pk", flat=True))
