"""The films and people whose names fit what was typed.

Films are always drawn from those that the member may see, so nothing hidden takes up a place.
"""

from collections.abc import Collection
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from movierec.movies.indexing import STOP_WORDS
from movierec.movies.models import (
    VOTES_A_RATING,
    Feature,
    Movie,
    MovieFeature,
    MovieQuerySet,
    MovieWord,
    PersonWord,
)

LAST = "\U0010ffff"  # This sorts after any letter.

M = TypeVar("M", Movie, Feature)
# The spellings that one typed word may stand for. Each may be the start of a longer word.
Term = tuple[str, ...]


class Candidate(NamedTuple):
    pk: int
    text: str  # See `indexing.search_text`.
    popularity: int
    year: int | None = None


FILM = ("pk", "search_text", "popularity", "year")


def starting_with(field: str, prefix: str) -> Q:
    """A range, which both databases answer from the index."""
    return Q(**{f"{field}__gte": prefix, f"{field}__lt": prefix + LAST})


def films_named(movies: MovieQuerySet, terms: list[Term], most: int | None) -> list[Candidate]:
    """The films in whose titles each term starts a word, the best known first."""
    if not terms:
        return []
    found = _with_words(movies, MovieWord.objects.values("movie_id"), terms)
    return list(map(Candidate._make, found.order_by("-popularity", "id").values_list(*FILM)[:most]))


def films_titled(
    movies: MovieQuerySet, keys: Q, most: int | None
) -> list[tuple[Candidate, str, bool]]:
    """The films with a title that meets a condition, with its key and whether it is the main one.

    They come in the order of the keys, so a whole title precedes those that it begins.
    """
    rows = movies.filter(keys).values_list(*FILM, "titles__key", "titles__main")
    found = rows.order_by("titles__key", "-popularity")[:most]
    return [(Candidate(*film), key, main) for *film, key, main in found]


def people_named(terms: list[Term], most: int) -> list[Candidate]:
    """People in whose names each term starts a word. Each is as well known as their films."""
    if not terms:
        return []
    # Someone who is in no listed film came with a member's import, which is private.
    people = Feature.objects.filter(film_count__gt=0).exclude(search_text="")
    found = _with_words(people, PersonWord.objects.values("feature_id"), terms)
    rows = list(
        found.order_by("-film_count", "id").values_list("pk", "search_text", "film_count")[:most]
    )
    links = MovieFeature.objects.filter(feature__in=[pk for pk, _, _ in rows])
    popularity = dict(links.values_list("feature").annotate(Sum("movie__popularity")))
    return [
        Candidate(pk, text, int(popularity.get(pk, 0)) + films * VOTES_A_RATING)
        for pk, text, films in rows
    ]


def films_of(
    movies: MovieQuerySet, people: Collection[int], most: int | None
) -> list[tuple[Candidate, int]]:
    """These people's films, the best known first, each with whose it is."""
    rows = movies.filter(features__in=people).values_list(*FILM, "features")
    return [(Candidate(*film), pk) for *film, pk in rows.order_by("-popularity", "id")[:most]]


def known_words(movies: MovieQuerySet, spellings: Collection[str], stem: str) -> set[str]:
    """The words of titles and names that are among the spellings or begin with the stem."""
    near = Q(word__in=spellings) | starting_with("word", stem)
    in_titles = MovieWord.objects.filter(near, Exists(movies.filter(pk=OuterRef("movie_id"))))
    in_names = PersonWord.objects.filter(near)
    return {word for (word,) in in_titles.values_list("word").union(in_names.values_list("word"))}


def _with_words(rows: QuerySet[M], index: QuerySet[Any, Any], terms: list[Term]) -> QuerySet[M]:
    for term in terms:
        rows = rows.filter(reduce(or_, (Q(search_text__contains=f" {word}") for word in term)))
    # The longest word is likely to be the rarest. Stop words are not in the index.
    leads = max(terms, key=lambda term: (len(term[0]), -len(term)))
    if leads[0] in STOP_WORDS:
        return rows
    return rows.filter(pk__in=index.filter(reduce(or_, (starting_with("word", w) for w in leads))))
