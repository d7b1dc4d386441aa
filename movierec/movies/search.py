"""Search over titles and people, in plain SQL that SQLite and PostgreSQL answer alike.

Candidates come from short runs of an index of words and, where a word is too common for that,
from the best-known films or people. So the work is bounded, however large the catalogue.
"""

import math
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import connection

from movierec.files.text import tidy
from movierec.movies.indexing import STOP_WORDS, search_words
from movierec.movies.models import Feature, Movie, MovieFeature, MovieWord, PersonWord, Title
from movierec.movies.queries import Selection
from movierec.movies.titles import ENGLISH_ARTICLES, article_first, title_key

LONGEST_QUERY = 200
MOST_WORDS = 12
MOST_RESULTS = 100
RUN = 120  # candidates taken from an index
BEST_KNOWN = 2000
PEOPLE_FOLLOWED = 3  # whose films are results too
MOST_RESPELLED = 4  # words

# Points, to which the logarithm of a film's number of ratings is added.
EXACT, SAME_YEAR, SAME_WORDS, STARTS, WHOLE_WORDS, MAIN_TITLE = 100, 200, 20, 3, 2, 1

_LAST = "\U0010ffff"
_YEAR = re.compile(r"(.+?)[\s,(]+((?:18|19|20)\d\d)\)?")

# The spellings that one typed word may stand for. Each may be the start of a longer word.
Term = tuple[str, ...]


@dataclass
class Found:
    movies: list[Movie]
    people: list[Feature]


class Source(NamedTuple):
    table: str
    words: str
    link: str
    fame: str
    columns: str  # the last of a candidate's
    condition: str


class Candidate(NamedTuple):
    pk: int
    text: str
    fame: int
    year: int | None
    listed: bool


FILMS = Source(
    Movie._meta.db_table,
    MovieWord._meta.db_table,
    "movie_id",
    "rating_count",
    "year, listed",
    "1=1",
)
PERSONS = Source(
    Feature._meta.db_table,
    PersonWord._meta.db_table,
    "feature_id",
    "film_count",
    "0, 1",
    "film_count > 0",
)


def search(
    text: str,
    user: AbstractBaseUser | AnonymousUser,
    *,
    limit: int = MOST_RESULTS,
    people: int = 6,
    selection: Selection | None = None,
) -> Found:
    """The films that this user may see, and the people, that fit the text. Best match first."""
    text = article_first(tidy(text[:LONGEST_QUERY]))
    if not text:
        return Found([], [])
    films, persons = _scores(text)
    best_people = sorted(persons, key=lambda pk: (-persons[pk], pk))[: people or PEOPLE_FOLLOWED]
    for candidate, person in _films_of(best_people[:PEOPLE_FOLLOWED]):
        # Just under a title that fits as well as the person's name does.
        points = min(persons[person], WHOLE_WORDS + 2) - 3 + math.log1p(candidate.fame)
        films[candidate] = max(films.get(candidate, points), points)
    ranked = sorted(films, key=lambda film: (-films[film], film.pk))
    movies = Movie.objects.visible_to(user)
    if selection and selection != Selection():
        movies = selection.narrow(movies)
    else:
        ranked = ranked[: limit + sum(not film.listed for film in ranked)]
    shown = movies.in_bulk([film.pk for film in ranked])
    named = Feature.objects.in_bulk(best_people[:people])
    return Found(
        [shown[film.pk] for film in ranked if film.pk in shown][:limit],
        [named[pk] for pk in best_people if pk in named],
    )


def _scores(text: str) -> tuple[dict[Candidate, float], dict[int, float]]:
    films, persons = _match(text, _terms(text))
    year = None
    if dated := _YEAR.fullmatch(text):
        text, year = article_first(dated[1]), int(dated[2])
        for film, points in _match(text, _terms(text))[0].items():
            films.setdefault(film, points - EXACT / 2 + SAME_YEAR * (film.year == year))
    if not any(film.listed for film in films) and not persons:
        more, persons = _match(text, _respelled(_terms(text)))
        for film, points in more.items():
            films.setdefault(film, points + STARTS * (year is not None and film.year == year))
    return films, persons


def _terms(text: str) -> list[Term]:
    typed = search_words(text)[:MOST_WORDS]
    return [(word,) for word in [w for w in typed if w not in STOP_WORDS] or typed]


def _match(text: str, terms: list[Term]) -> tuple[dict[Candidate, float], dict[int, float]]:
    typed = search_words(text)
    films = {
        film: points + math.log1p(film.fame)
        for film in _candidates(FILMS, terms)
        if (points := _fit(film.text, terms, typed)) is not None
    }
    key = title_key(text)
    for *row, title, main in _titles_from(key):
        film = Candidate(*row)
        points = (EXACT if title == key else STARTS) + MAIN_TITLE * main + math.log1p(film.fame)
        if title == key and film.text.startswith(f" {' '.join(typed)} "):
            points += SAME_WORDS * (typed[:1] != [] and typed[0] in ENGLISH_ARTICLES) + 1
        films[film] = max(films.get(film, points), points)
    persons = {
        person.pk: points + math.log1p(person.fame)
        for person in _candidates(PERSONS, terms)
        if (points := _fit(person.text, terms, typed)) is not None
    }
    return films, persons


def _fit(text: str, terms: list[Term], typed: list[str]) -> float | None:
    """Points for the best of a candidate's names in which every term starts a word."""
    best = None
    for at, name in enumerate(text.split("|")):
        if not all(any(f" {word}" in name for word in term) for term in terms):
            continue
        telling = [word for word in name.split() if word not in STOP_WORDS]
        whole = all(any(f" {word} " in name for word in term) for term in terms)
        starts = len(telling) >= len(terms) and all(map(str.startswith, telling, terms))
        starts = starts or name.startswith(f" {' '.join(typed)}")
        points = STARTS * starts + WHOLE_WORDS * whole + MAIN_TITLE * (at == 0)
        if whole and len(telling) == len(terms):
            points += STARTS
        best = max(points, best or 0)
    return best


def _candidates(source: Source, terms: list[Term]) -> list[Candidate]:
    if not terms:
        return []
    # The longest word is likely to be the rarest.
    lead, *more = max(terms, key=lambda term: (len(term[0]), -len(term)))
    holds = " AND ".join(f"({' OR '.join(['search_text LIKE %s'] * len(t))})" for t in terms)
    patterns = [f"% {word}%" for term in terms for word in term]
    columns = f"id, search_text, {source.fame}, {source.columns}"
    run = (
        f"SELECT * FROM (SELECT {columns} FROM {source.words}"
        f" JOIN {source.table} ON id = {source.link} WHERE word >= %s AND word < %s"
        f" AND {holds} AND {source.condition} ORDER BY word, {source.link} LIMIT {RUN}) AS run"
    )
    rows = _rows(
        " UNION ALL ".join([run] * (1 + len(more))),
        [value for word in [lead, *more] for value in [word, word + _LAST, *patterns]],
    )
    if len(rows) >= RUN or lead in STOP_WORDS:
        rows += _rows(
            f"SELECT {columns} FROM (SELECT * FROM {source.table} WHERE search_text <> ''"
            f" AND {source.condition} ORDER BY {source.fame} DESC, id LIMIT {BEST_KNOWN}) AS known"
            f" WHERE {holds} LIMIT {RUN // 2}",
            patterns,
        )
    return [Candidate(*row) for row in set(rows)]


def _titles_from(key: str) -> list[Any]:
    """Titles that start with the key, which finds "spiderman" and "wall e" too."""
    return _rows(
        f"SELECT movie.id, search_text, rating_count, year, listed, title.key, main"
        f" FROM {Title._meta.db_table} AS title JOIN {FILMS.table} AS movie ON movie.id = movie_id"
        f" WHERE title.key >= %s AND title.key < %s ORDER BY title.key, movie_id LIMIT {RUN // 2}",
        [key, key + _LAST],
    )


def _films_of(people: Sequence[int]) -> list[tuple[Candidate, int]]:
    if not people:
        return []
    rows = _rows(
        f"SELECT movie.id, search_text, rating_count, year, listed, feature_id"
        f" FROM {MovieFeature._meta.db_table} JOIN {FILMS.table} AS movie ON movie.id = movie_id"
        f" WHERE feature_id IN ({', '.join(['%s'] * len(people))})"
        f" ORDER BY rating_count DESC, movie.id LIMIT {MOST_RESULTS}",
        people,
    )
    return [(Candidate(*row[:-1]), row[-1]) for row in rows]


def _respelled(terms: list[Term]) -> list[Term]:
    """The terms with the known words that each may be a slip for, or none if there are none."""
    doubtful = sorted({word for (word,) in terms if len(word) > 2}, key=lambda w: (-len(w), w))
    near = {word: _near_words(word) for word in doubtful[:MOST_RESPELLED]}
    return [(word, *near.get(word, ())) for (word,) in terms] if any(near.values()) else []


def _near_words(word: str) -> list[str]:
    """Known words one slip away, or two for a long word, and those that it may be the start of."""
    from rapidfuzz.distance import OSA

    slips = sorted(_slips(word))
    stem = word[: max(3, min(len(word) - 2, 4))]
    each = (
        "SELECT word FROM {0} WHERE word IN (" + ", ".join(["%s"] * len(slips)) + ") UNION"
        " SELECT * FROM (SELECT DISTINCT word FROM {0} WHERE word >= %s AND word < %s"
        f" ORDER BY word LIMIT {RUN}) AS run"
    )
    known = _rows(
        " UNION ".join(each.format(source.words) for source in (FILMS, PERSONS)),
        [*slips, stem, stem + _LAST] * 2,
    )
    allowed = 2 if len(word) >= 7 else 1
    distances = {}
    for (other,) in known:
        distances[other] = float(OSA.distance(word, other))
        if len(word) >= 5:
            begun = min(OSA.distance(word, other[: len(word) + more]) for more in (0, 1))
            distances[other] = min(distances[other], begun + allowed - 1 if begun else math.inf)
    close = [other for other in distances if 0 < distances[other] <= allowed]
    return sorted(close, key=lambda other: (distances[other], other[0] != word[0], other))[:8]


def _slips(word: str) -> set[str]:
    """The word with one letter left out, swapped with the next, changed or put in."""
    letters = set(string.ascii_lowercase + word)
    slips = set()
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        slips |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        slips |= {before + letter + rest for letter in letters for rest in (after, after[1:])}
    return slips


def _rows(sql: str, params: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())
