"""Films that have no id, a data set's or a member's, under titles that a source spells otherwise.

"Animal House" is "National Lampoon's Animal House", and would get a twin without this.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from movierec.movies.facts import Facts
from movierec.movies.matching.identity import ID_FIELDS
from movierec.movies.matching.likeness import Likeness, Shape, likeness, shape
from movierec.movies.models import Title

RUNTIME_TOLERANCE = 0.2


class Unclaimed(NamedTuple):
    pk: int
    shape: Shape
    genres: frozenset[str]
    runtime: int | None
    listed: bool


class Unidentified:
    """The films of these years, less those that the source has under their very title and year."""

    def __init__(self, years: Collection[int | None], is_named: Callable[[str, int], bool]) -> None:
        titles = Title.objects.filter(
            movie__dismissed=False,
            movie__year__in=set(years) - {None},
            **{f"movie__{name}": None for name in ID_FIELDS},
        )
        of_film = ["movie__year", "movie__genres", "movie__runtime", "movie__listed"]
        self.taken: set[int] = set()
        self.by_word: dict[tuple[int | None, str], list[Unclaimed]] = defaultdict(list)
        for pk, text, key, year, genres, runtime, listed in titles.values_list(
            "movie", "text", "key", *of_film
        ):
            if is_named(key, year):
                self.taken.add(pk)
                continue
            film = Unclaimed(pk, shape(text), frozenset(genres), runtime, listed)
            for word in set(film.shape.words):
                self.by_word[year, word].append(film)

    def take(self, film: Facts) -> Unclaimed | None:
        """The only one that is likely to be this film. Each is given once."""
        if not self.by_word:
            return None
        wanted = shape(film.title)
        near = {each for word in wanted.words for each in self.by_word.get((film.year, word), ())}
        likely = {
            each.pk: each
            for each in near
            if each.pk not in self.taken and _facts_agree(film, each) and _is_likely(wanted, each)
        }
        # A listed film comes first, since it is the one that would get a twin.
        best = [each for each in likely.values() if each.listed] or list(likely.values())
        if len(best) != 1:
            return None
        self.taken.add(best[0].pk)
        return best[0]


def _is_likely(title: Shape, other: Unclaimed) -> bool:
    """A member's title is judged as their import would judge it, had the film been there."""
    grade = likeness(title, other.shape) if other.listed else likeness(other.shape, title)
    return grade >= Likeness.LIKELY


def _facts_agree(film: Facts, other: Unclaimed) -> bool:
    """A documentary about a film often has a title like the film's, but not its genres."""
    genres = set(film.features.get("genre", ()))
    differ = not genres & other.genres or "Documentary" in genres ^ other.genres
    if genres and other.genres and differ:
        return False
    if film.runtime and other.runtime:
        return abs(film.runtime - other.runtime) <= RUNTIME_TOLERANCE * film.runtime
    return True
