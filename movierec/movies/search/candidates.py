"""The films and people whose names fit what was typed.

Search runs on every key press, and building its queries with the ORM took twice as long as all the
rest of it. So they are plain SQL, which SQLite and PostgreSQL answer alike.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from movierec.core.sql import fetch, id_list
from movierec.movies.indexing import STOP_WORDS
from movierec.movies.models import (
    VOTES_A_RATING,
    Feature,
    Movie,
    MovieFeature,
    MovieQuerySet,
    MovieWord,
    PersonWord,
    Title,
)

LAST = "\U0010ffff"  # This sorts after any letter.
LINKS = MovieFeature._meta.db_table

# The spellings that one typed word may stand for. Each may be the start of a longer word.
Term = tuple[str, ...]


class SearchHit(NamedTuple):
    pk: int
    text: str  # See `indexing.search_text`.
    popularity: int
    year: int | None = None


class Films:
    """Looks only among the given films, so that no hidden one takes up a place.

    Each answer holds at most `most` films, or all of them if that is None.
    """

    def __init__(self, movies: MovieQuerySet, most: int | None) -> None:
        rows = movies.values("id", "search_text", "popularity", "year")
        sql, self.params = rows.query.sql_with_params()
        self.table = f"({sql}) AS film"
        self.limit = "" if most is None else f"LIMIT {most:d}"

    def named(self, terms: list[Term]) -> list[SearchHit]:
        """Those in whose titles each term starts a word, the best known first."""
        if not terms:
            return []
        condition, params = _has_words(terms, MovieWord._meta.db_table, "movie_id")
        rest = f"WHERE {condition} ORDER BY popularity DESC, id"
        return [SearchHit(*row) for row in self._fetch("film.*", rest, params)]

    def with_key_from(self, prefix: str) -> list[tuple[SearchHit, str, bool]]:
        return self._titled("title.key >= %s AND title.key < %s", [prefix, prefix + LAST])

    def with_key_in(self, keys: Collection[str]) -> list[tuple[SearchHit, str, bool]]:
        return self._titled(f"title.key IN ({_marks(keys)})", list(keys)) if keys else []

    def of_people(self, people: Collection[int]) -> list[tuple[SearchHit, int]]:
        """Their films, the best known first, each with whose it is."""
        if not people:
            return []
        rest = (
            f"JOIN {LINKS} ON movie_id = film.id WHERE feature_id IN {id_list(people)}"
            " ORDER BY popularity DESC, film.id"
        )
        return [(SearchHit(*row), pk) for *row, pk in self._fetch("film.*, feature_id", rest, [])]

    def known_words(self, spellings: Collection[str], stem: str) -> list[str]:
        """The words of titles and names that are among the spellings or begin with the stem."""
        near = f"(word IN ({_marks(spellings)}) OR word >= %s AND word < %s)"
        params = [*spellings, stem, stem + LAST]
        found = fetch(
            f"SELECT word FROM {PersonWord._meta.db_table} WHERE {near}"
            f" UNION SELECT word FROM {MovieWord._meta.db_table} WHERE {near}"
            f" AND EXISTS (SELECT 1 FROM {self.table} WHERE film.id = movie_id)",
            [*params, *params, *self.params],
        )
        return [word for (word,) in found]

    def _titled(self, condition: str, params: list[str]) -> list[tuple[SearchHit, str, bool]]:
        """Each film with the key of its title that fits, and whether that is its main title.

        They come in the order of the keys, so a whole title precedes those that it begins.
        """
        rest = (
            f"JOIN {Title._meta.db_table} AS title ON movie_id = film.id WHERE {condition}"
            " ORDER BY title.key, popularity DESC"
        )
        found = self._fetch("film.*, title.key, main", rest, params)
        return [(SearchHit(*row), key, main) for *row, key, main in found]

    def _fetch(self, columns: str, rest: str, params: Sequence[str]) -> list[tuple[Any, ...]]:
        sql = f"SELECT {columns} FROM {self.table} {rest} {self.limit}"
        return fetch(sql, [*self.params, *params])


def people_named(terms: list[Term], most: int) -> list[SearchHit]:
    """People in whose names each term starts a word. Each is as well known as their films."""
    if not terms:
        return []
    condition, params = _has_words(terms, PersonWord._meta.db_table, "feature_id")
    # Someone who is in no listed film came with a member's import, which is private.
    found = fetch(
        f"SELECT id, search_text, film_count * {VOTES_A_RATING} + ("
        f" SELECT COALESCE(SUM(popularity), 0) FROM {LINKS} JOIN {Movie._meta.db_table} AS film"
        " ON film.id = movie_id WHERE feature_id = person.id"
        f") FROM (SELECT id, search_text, film_count FROM {Feature._meta.db_table}"
        f" WHERE film_count > 0 AND {condition} ORDER BY film_count DESC, id LIMIT {most:d}"
        ") AS person",
        params,
    )
    return [SearchHit(pk, text, int(popularity)) for pk, text, popularity in found]


def _has_words(terms: list[Term], index: str, link: str) -> tuple[str, list[str]]:
    conditions = [" OR ".join(["search_text LIKE %s"] * len(term)) for term in terms]
    params = [f"% {word}%" for term in terms for word in term]
    # The longest word is likely to be the rarest. Stop words are not in the index.
    leads = max(terms, key=lambda term: (len(term[0]), -len(term)))
    if leads[0] not in STOP_WORDS:
        ranges = " OR ".join(["word >= %s AND word < %s"] * len(leads))
        conditions.append(f"id IN (SELECT {link} FROM {index} WHERE {ranges})")
        params += [end for word in leads for end in (word, word + LAST)]
    return " AND ".join(f"({condition})" for condition in conditions), params


def _marks(values: Collection[str]) -> str:
    return ", ".join(["%s"] * len(values))
