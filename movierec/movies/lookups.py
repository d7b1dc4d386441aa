"""Candidates for a search, in plain SQL that SQLite and PostgreSQL answer alike.

They come from short runs of an index of words and, where a word is too common for that, from the
best-known films or people. So the work is bounded, however large the catalogue.
"""

from collections.abc import Sequence
from typing import NamedTuple

from movierec.core.sql import fetch, id_list
from movierec.movies.indexing import STOP_WORDS
from movierec.movies.models import Feature, Movie, MovieFeature, MovieWord, PersonWord, Title

RUN = 80
BEST_KNOWN = 1500
LAST = "\U0010ffff"  # sorts after any letter

# The spellings that one typed word may stand for. Each may be the start of a longer word.
Term = tuple[str, ...]


class Candidate(NamedTuple):
    pk: int
    text: str
    fame: int
    year: int | None
    listed: bool


class Source(NamedTuple):
    table: str
    words: str
    link: str
    fame: str
    year_and_listed: str


FILMS = Source(
    Movie._meta.db_table, MovieWord._meta.db_table, "movie_id", "rating_count", "year, listed"
)
PERSONS = Source(
    Feature._meta.db_table,
    PersonWord._meta.db_table,
    "feature_id",
    "film_count",
    "0 AS year, film_count > 0 AS listed",
)
_A_FILM = "movie.id, search_text, rating_count, year, listed"


def candidates(source: Source, terms: list[Term]) -> set[Candidate]:
    """Some of those in whose names each term starts a word, the best known among them."""
    if not terms:
        return set()
    # The longest word is likely to be the rarest.
    leads = max(terms, key=lambda term: (len(term[0]), -len(term)))
    holds = " AND ".join(f"({' OR '.join(['search_text LIKE %s'] * len(t))})" for t in terms)
    patterns = [f"% {word}%" for term in terms for word in term]
    columns = f"id, search_text, {source.fame}, {source.year_and_listed}"
    # A subquery a row, not a join, which PostgreSQL would answer by reading the whole table.
    fits = f"(SELECT 1 FROM {source.table} WHERE id = {source.link} AND {holds}) IS NOT NULL"
    run = (
        f"SELECT * FROM (SELECT {source.link} FROM {source.words} WHERE word >= %s AND word < %s"
        f" AND {fits} ORDER BY word, {source.link} LIMIT {RUN}) AS run"
    )
    params = [value for word in leads for value in [word, word + LAST, *patterns]]
    ids = [pk for (pk,) in fetch(" UNION ALL ".join([run] * len(leads)), params)]
    sql = f"SELECT {columns} FROM {source.table} WHERE id IN {id_list(ids)}"
    found = fetch(sql) if ids else []
    if len(ids) >= RUN or leads[0] in STOP_WORDS:
        found += fetch(
            f"SELECT * FROM (SELECT {columns} FROM {source.table} ORDER BY {source.fame} DESC, id"
            f" LIMIT {BEST_KNOWN}) AS known WHERE {holds} LIMIT {RUN // 2}",
            patterns,
        )
    # Someone who is in no listed film came with a member's import, which is private.
    return {Candidate(*row) for row in found if source is FILMS or row[-1]}


def titled(condition: str, params: Sequence[str]) -> list[tuple[Candidate, str, bool]]:
    """The first films with a title that meets the condition, its key, and if it is the main one."""
    found = fetch(
        f"SELECT {_A_FILM}, title.key, main FROM {Title._meta.db_table} AS title"
        f" JOIN {FILMS.table} AS movie ON movie.id = movie_id"
        f" WHERE {condition} ORDER BY title.key, movie_id LIMIT {RUN // 2}",
        params,
    )
    return [(Candidate(*row[:-2]), row[-2], row[-1]) for row in found]


def films_of(people: Sequence[int], limit: int) -> list[tuple[Candidate, int]]:
    """The best-known films of these people, each with whose it is."""
    if not (people and limit):
        return []
    found = fetch(
        f"SELECT {_A_FILM}, feature_id FROM {MovieFeature._meta.db_table}"
        f" JOIN {FILMS.table} AS movie ON movie.id = movie_id WHERE feature_id IN {id_list(people)}"
        " ORDER BY rating_count DESC, movie.id LIMIT %s",
        [limit * len(people)],
    )
    return [(Candidate(*row[:-1]), row[-1]) for row in found]


def known_words(spellings: Sequence[str], stem: str) -> list[str]:
    """Those of the spellings that are in a title or a name, and the first words with this stem."""
    tables = [FILMS.words, PERSONS.words]
    known = ", ".join(f"(SELECT 1 FROM {table} WHERE word = column1 LIMIT 1)" for table in tables)
    runs = "".join(
        f" UNION SELECT * FROM (SELECT DISTINCT word FROM {table} WHERE word >= %s AND word < %s"
        f" ORDER BY word LIMIT {RUN}) AS run"
        for table in tables
    )
    found = fetch(
        f"SELECT column1 FROM (VALUES {', '.join(['(%s)'] * len(spellings))}) AS spellings"
        f" WHERE COALESCE({known}) IS NOT NULL {runs}",
        [*spellings, *[stem, stem + LAST] * len(tables)],
    )
    return [word for (word,) in found]
