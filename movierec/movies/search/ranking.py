"""Putting the films and people that fit a search in order."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser

from movierec.core.files.text import tidy
from movierec.movies.browsing import Catalogue, MovieList, Selection
from movierec.movies.indexing import STOP_WORDS, search_words
from movierec.movies.models import VOTES_A_RATING, Feature, Movie, MovieQuerySet
from movierec.movies.search.candidates import Films, SearchHit, Term, people_named
from movierec.movies.search.spelling import respell, slips
from movierec.movies.search.well_known import well_known_match
from movierec.movies.titles import ENGLISH_ARTICLES, article_first, title_key

LONGEST_QUERY = 200
MOST_WORDS = 12
PEOPLE_FOLLOWED = 3  # The films of this many people are results too.
PEOPLE_COMPARED = 30
FILMS_COMPARED = 60  # Where only the first few results are wanted.
KEYS_RESPELLED = range(5, 17)  # In letters.

# Points, to which the logarithm of popularity is added.
SAME_YEAR = 200
EXACT = 100
SAME_ARTICLE = 20
MISTYPED = 6
STARTS = 3
WHOLE_WORDS = 2
SAME_WORDS = 2
MAIN_TITLE = 1
SURELY_MEANT = 100_000  # in votes, for a film that has the very title

_PARTICLE = re.compile(r"(?<= )(del|de|di|du|van|von|la|le)(?=\w{3})", re.IGNORECASE)
_YEAR = re.compile(r"(.+?)[\s,(]+((?:18|19|20)\d\d)\)?")

Scores = dict[SearchHit, float]


@dataclass
class Found:
    results: MovieList
    people: list[Feature]
    people_first: bool = False

    @cached_property
    def movies(self) -> list[Movie]:
        return self.results[:]


def search(
    text: str,
    user: AbstractBaseUser | AnonymousUser,
    *,
    limit: int | None = 100,
    people: int = 6,
    each_role: bool = False,
    selection: Selection | None = None,
    sort: str = "",
) -> Found:
    """The films that this user may see, and the people, that fit the text.

    The best match comes first, unless there is a `sort`. With no `limit`, every film that fits is
    found. A person is given in their best-known role, or in `each_role`.
    """
    text = article_first(tidy(text[:LONGEST_QUERY]))
    if not text:
        return Found(MovieList([]), [])
    narrowed = bool(sort) or selection not in (None, Selection())
    most = None if limit is None or narrowed else max(limit, FILMS_COMPARED)
    movies = Movie.objects.visible_to(user)
    visible = Films(movies, most)
    films, persons = _Scorer(visible, max(people, PEOPLE_COMPARED)).scores(text)

    roles: dict[str, list[SearchHit]] = {}
    for person in _ranked(persons):
        roles.setdefault(person.text, []).append(person)
    followed = {
        role.pk: persons[role] for each in list(roles.values())[:PEOPLE_FOLLOWED] for role in each
    }
    for film, pk in visible.of_people(followed):
        # It goes below a title that fits as well as the person's name does.
        points = min(followed[pk], STARTS + WHOLE_WORDS) - STARTS + _fame(film)
        films[film] = max(films.get(film, points), points)

    ranked = _with_well_known(_ranked(films), films, text, movies)
    ids = [film.pk for film in ranked]
    if narrowed:
        ids = (selection or Selection()).among(ids, sort)
    best = (_ranked(persons) if each_role else [each[0] for each in roles.values()])[:people]
    named = Feature.objects.in_bulk([person.pk for person in best])
    # A name that only a slip of spelling finds goes below the films.
    people_first = bool(best) and (not ids or _fits_as_typed(best[0], text))
    return Found(MovieList(ids[:limit]), [named[person.pk] for person in best], people_first)


def _with_well_known(
    ranked: list[SearchHit], scores: Scores, text: str, movies: MovieQuerySet
) -> list[SearchHit]:
    """Something obscure may fit the letters, while most people mean a well-known film."""
    if ranked and scores[ranked[0]] > EXACT / 2 and ranked[0].popularity >= SURELY_MEANT:
        return ranked
    if not (meant := well_known_match(text, movies)):
        return ranked
    others = [film for film in ranked if film.pk != meant.pk]
    stays_first = bool(others) and (
        scores[others[0]] > EXACT / 2 or others[0].popularity >= meant.popularity
    )
    if meant.pk in [film.pk for film in ranked[: 1 + stays_first]]:
        return ranked
    return [*others[:stays_first], meant, *others[stays_first:]]


def _fits_as_typed(person: SearchHit, text: str) -> bool:
    return all(word in person.text.replace(" ", "") for word in search_words(text))


def find_films(
    text: str, user: AbstractBaseUser | AnonymousUser, selection: Selection, sort: str = ""
) -> Catalogue | MovieList:
    """Every film that passes the selection and, if there is any text, fits it."""
    if not text:
        return Catalogue(user, selection, sort or "popular")
    return search(text, user, limit=None, people=0, selection=selection, sort=sort).results


@dataclass
class _Scorer:
    visible: Films
    most_people: int

    def scores(self, text: str) -> tuple[Scores, Scores]:
        """The points of films, and of people."""
        terms = _terms(text)
        films, persons = self._films(text, terms), self._people(text, terms)
        if not persons and (spaced := _PARTICLE.sub(r"\1 ", text)) != text:
            persons = self._people(spaced, _terms(spaced))
        year = None
        if dated := _YEAR.fullmatch(text):
            # "Blade Runner 2049" is a title, and "Dune 1984" a title and a year.
            text, year = article_first(dated[1]), int(dated[2])
            terms = _terms(text)
            for film, points in self._films(text, terms).items():
                films.setdefault(film, points - EXACT / 2 + SAME_YEAR * (film.year == year))
        if _may_be_mistyped(terms, films | persons):
            respelled = respell(self.visible, [word for (word,) in terms])
            more_films = self._named(text, respelled) | self._nearly_titled(title_key(text))
            for film, points in more_films.items():
                dated_right = year is not None and film.year == year
                films.setdefault(film, points - MISTYPED + STARTS * dated_right)
            for person, points in self._people(text, respelled).items():
                persons.setdefault(person, points - MISTYPED)
        return films, persons

    def _films(self, text: str, terms: list[Term]) -> Scores:
        films = self._named(text, terms)
        key, as_typed = title_key(text), f" {' '.join(search_words(text))} "
        # People leave an article out, but seldom put one in.
        same_words = SAME_ARTICLE if as_typed.split(" ")[1] in ENGLISH_ARTICLES else SAME_WORDS
        # By key, "spiderman" and "wall e" are found too.
        for film, title, main in self.visible.with_key_from(key):
            points = STARTS + MAIN_TITLE * main + _fame(film)
            if title == key:
                points += EXACT + same_words * film.text.startswith(as_typed)
            films[film] = max(films.get(film, points), points)
        return films

    def _named(self, text: str, terms: list[Term]) -> Scores:
        return _scored(self.visible.named(terms), terms, text)

    def _people(self, text: str, terms: list[Term]) -> Scores:
        return _scored(people_named(terms, self.most_people), terms, text)

    def _nearly_titled(self, key: str) -> Scores:
        near = slips(key) if len(key) in KEYS_RESPELLED else set()
        return {
            film: 2 * STARTS + WHOLE_WORDS + MAIN_TITLE * main + _fame(film)
            for film, _key, main in self.visible.with_key_in(near)
        }


def _ranked(scores: Scores) -> list[SearchHit]:
    return sorted(scores, key=lambda each: (-scores[each], each.pk))


def _fame(candidate: SearchHit) -> float:
    return math.log1p(candidate.popularity / VOTES_A_RATING)


def _may_be_mistyped(terms: list[Term], found: Scores) -> bool:
    """Whether little fits, and that only by the start of a word: Alein fits Aleinikov."""
    return len({each.text for each in found}) < 3 and not any(
        points > EXACT / 2 or all(f" {word} " in each.text for (word,) in terms)
        for each, points in found.items()
    )


def _terms(text: str) -> list[Term]:
    typed = search_words(text)[:MOST_WORDS]
    return [(word,) for word in [w for w in typed if w not in STOP_WORDS] or typed]


def _scored(found: list[SearchHit], terms: list[Term], text: str) -> Scores:
    typed = f" {' '.join(search_words(text))}"
    return {each: _fit(each.text, terms, typed) + _fame(each) for each in found}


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
