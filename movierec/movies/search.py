"""Search over titles and people: ranking the candidates that `lookups` finds."""

import math
import re
from dataclasses import dataclass

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser

from movierec.core.files.text import tidy
from movierec.movies.indexing import STOP_WORDS, search_words
from movierec.movies.lookups import (
    FILMS,
    LAST,
    PERSONS,
    Candidate,
    Source,
    Term,
    candidates,
    films_of,
    titled,
)
from movierec.movies.models import Feature, Movie
from movierec.movies.queries import Selection
from movierec.movies.spelling import respell, slips
from movierec.movies.titles import ENGLISH_ARTICLES, article_first, title_key

LONGEST_QUERY = 200
MOST_WORDS = 12
MOST_RESULTS = 100
PEOPLE_FOLLOWED = 3  # whose films are results too
KEYS_RESPELLED = range(5, 17)  # letters

# Points, to which the logarithm of a film's number of ratings is added.
SAME_YEAR = 200
EXACT = 100
SAME_ARTICLE = 20
MISTYPED = 6
STARTS = 3
WHOLE_WORDS = 2
SAME_WORDS = 2
MAIN_TITLE = 1

_YEAR = re.compile(r"(.+?)[\s,(]+((?:18|19|20)\d\d)\)?")

Scores = dict[Candidate, float]


@dataclass
class Found:
    movies: list[Movie]
    people: list[Feature]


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
    best_people = _ranked(persons)
    followed = {person.pk: persons[person] for person in best_people[:PEOPLE_FOLLOWED]}
    for film, person in films_of(list(followed), limit):
        # Under a title that fits as well as the person's name does.
        points = min(followed[person], STARTS + WHOLE_WORDS) - STARTS + math.log1p(film.fame)
        films[film] = max(films.get(film, points), points)
    ranked = _ranked(films)
    movies = Movie.objects.visible_to(user)
    if selection and selection != Selection():
        movies = selection.sift(movies)
    else:
        ranked = ranked[: limit + sum(not film.listed for film in ranked)]
    shown = movies.in_bulk([film.pk for film in ranked])
    named = Feature.objects.in_bulk([person.pk for person in best_people[:people]])
    return Found(
        [shown[film.pk] for film in ranked if film.pk in shown][:limit],
        [named[person.pk] for person in best_people if person.pk in named],
    )


def _ranked(scores: Scores) -> list[Candidate]:
    return sorted(scores, key=lambda each: (-scores[each], each.pk))


def _scores(text: str) -> tuple[Scores, Scores]:
    """Of films, and of people."""
    terms = _terms(text)
    films, persons = _match(text, terms)
    year = None
    if dated := _YEAR.fullmatch(text):
        # "Blade Runner 2049" is a title, and "Dune 1984" a title and a year.
        text, year = article_first(dated[1]), int(dated[2])
        terms = _terms(text)
        for film, points in _match(text, terms)[0].items():
            films.setdefault(film, points - EXACT / 2 + SAME_YEAR * (film.year == year))
    if _may_be_mistyped(terms, {each: p for each, p in (films | persons).items() if each.listed}):
        respelled = respell([word for (word,) in terms])
        more_films = _scored(FILMS, respelled, text) | _nearly_titled(title_key(text))
        for film, points in more_films.items():
            dated_right = year is not None and film.year == year
            films.setdefault(film, points - MISTYPED + STARTS * dated_right)
        for person, points in _scored(PERSONS, respelled, text).items():
            persons.setdefault(person, points - MISTYPED)
    return films, persons


def _may_be_mistyped(terms: list[Term], found: Scores) -> bool:
    """Whether little fits, and that only by the start of a word: Alein fits Aleinikov."""
    return len(found) < 3 and not any(
        points > EXACT / 2 or all(f" {word} " in each.text for (word,) in terms)
        for each, points in found.items()
    )


def _terms(text: str) -> list[Term]:
    typed = search_words(text)[:MOST_WORDS]
    return [(word,) for word in [w for w in typed if w not in STOP_WORDS] or typed]


def _match(text: str, terms: list[Term]) -> tuple[Scores, Scores]:
    films = _scored(FILMS, terms, text)
    key, as_typed = title_key(text), f" {' '.join(search_words(text))} "
    # People leave an article out, but seldom put one in.
    same_words = SAME_ARTICLE if as_typed.split(" ")[1] in ENGLISH_ARTICLES else SAME_WORDS
    # By key, "spiderman" and "wall e" are found too.
    for film, title, main in titled("title.key >= %s AND title.key < %s", [key, key + LAST]):
        points = STARTS + MAIN_TITLE * main + math.log1p(film.fame)
        if title == key:
            points += EXACT + same_words * film.text.startswith(as_typed)
        films[film] = max(films.get(film, points), points)
    return films, _scored(PERSONS, terms, text)


def _nearly_titled(key: str) -> Scores:
    near = sorted(slips(key)) if len(key) in KEYS_RESPELLED else []
    found = titled(f"title.key IN ({', '.join(['%s'] * len(near))})", near) if near else []
    whole_title = 2 * STARTS + WHOLE_WORDS
    return {
        film: whole_title + MAIN_TITLE * main + math.log1p(film.fame) for film, _, main in found
    }


def _scored(source: Source, terms: list[Term], text: str) -> Scores:
    typed = f" {' '.join(search_words(text))}"
    return {
        each: _fit(each.text, terms, typed) + math.log1p(each.fame)
        for each in candidates(source, terms)
    }


def _fit(text: str, terms: list[Term], typed: str) -> float:
    """Points for the best of a candidate's names. Words spread over several earn nothing."""
    best = 0
    names = text.split("|")
    for at, name in enumerate(names):
        # A candidate's only name is known to hold every term.
        if len(names) > 1 and not all(any(f" {w}" in name for w in term) for term in terms):
            continue
        words = name.split()
        telling = [word for word in words if word not in STOP_WORDS]
        whole = not any(map(set(words).isdisjoint, terms))
        starts = len(telling) >= len(terms) and all(map(str.startswith, telling, terms))
        starts = starts or name.startswith(typed)
        points = STARTS * starts + WHOLE_WORDS * whole + MAIN_TITLE * (at == 0)
        if whole and len(telling) == len(terms):
            points += STARTS
        best = max(points, best)
    return best
