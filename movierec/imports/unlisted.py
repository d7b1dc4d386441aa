"""Films that the catalogue lacks. Nobody has vouched for what an upload says of them.

So a member is given a film that another brought only if it bears the title and year that their
own file gives, and its ids don't contradict theirs: a shared id alone could put one member's
title before another's eyes.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import Exists, OuterRef

from movierec.core.bulk import batch_transaction, batches, queue_for
from movierec.imports.models import ImportRow
from movierec.movies.facts import Facts
from movierec.movies.likeness import spelling
from movierec.movies.matching import ids_conflict
from movierec.movies.models import Movie
from movierec.movies.services import add_movies, delete_unused_movies
from movierec.movies.titles import title_key
from movierec.ratings.tallies import lock_movies
from movierec.users.models import User

Brought = Movie.brought_by.through


@dataclass
class _Film:
    facts: Facts
    pk: int = 0  # until it is added


class Arrivals:
    """The unlisted film for each of these, shared or yet to be added. Needs a transaction.

    Finding and adding are two steps so that the shared ones can be locked in between, in one go
    with the other films that the transaction writes to.
    """

    def __init__(self, films: Sequence[Facts], *, avoid: Collection[int] = ()) -> None:
        if films:
            queue_for_unlisted()
        keys = {title_key(name) for film in films for name in (film.title, *film.other_titles)}
        movies = Movie.objects.filter(listed=False, sort_key__in=keys).exclude(pk__in=avoid)
        self.known: dict[str, list[_Film]] = defaultdict(list)
        for row in movies.order_by("pk").values("id", "title", "year", "imdb_id", "tmdb_id"):
            facts = Facts(row["title"], row["year"], imdb_id=row["imdb_id"], tmdb_id=row["tmdb_id"])
            self.known[spelling(facts.title)].append(_Film(facts, row["id"]))
        self.new: list[_Film] = []
        self.films = [self._find(film) for film in films]

    @property
    def shared(self) -> list[int]:
        return [film.pk for film in self.films if film.pk]

    def save(self, user: User) -> list[int]:
        """Let the member see them all, and give their ids in order."""
        added = add_movies(films=[film.facts for film in self.new], listed=False)
        for film, pk in zip(self.new, added, strict=True):
            film.pk = pk
        bring(user=user, movie_ids=self.shared)
        return self.shared

    def _find(self, wanted: Facts) -> _Film:
        for name in (wanted.title, *wanted.other_titles):
            for film in self.known[spelling(name)]:
                if _agree(wanted, film.facts):
                    if wanted.imdb_id and not film.facts.imdb_id:
                        # Not stored: it only keeps a namesake with another id off this film.
                        film.facts = replace(film.facts, imdb_id=wanted.imdb_id)
                    return film
        film = _Film(replace(wanted, other_titles=()))
        self.known[spelling(wanted.title)].append(film)
        self.new.append(film)
        return film


def bring(*, user: User, movie_ids: Collection[int]) -> None:
    links = [Brought(movie_id=pk, user_id=user.pk) for pk in set(movie_ids)]
    Brought.objects.bulk_create(links, ignore_conflicts=True)


def release(*, user: User, movie_ids: Collection[int]) -> None:
    """Forget that the member brought those they have no more use for, and delete any that
    nobody has. Needs `queue_for_unlisted` and the films' locks."""
    links = Brought.objects.filter(user_id=user.pk, movie_id__in=movie_ids)
    links = links.exclude(
        Exists(ImportRow.objects.filter(job__user=user, movie_id=OuterRef("movie_id")))
    )
    for rows in (user.ratings, user.viewings, user.marks, user.comments):
        links = links.exclude(Exists(rows.filter(movie_id=OuterRef("movie_id"))))
    links.delete()
    _delete_unused(movie_ids)


def release_all(*, user: User) -> None:
    """Once the member's account is gone, delete the films that nobody else has."""
    movie_ids = list(Brought.objects.filter(user_id=user.pk).values_list("movie_id", flat=True))

    def delete() -> None:
        for batch in batches(movie_ids, 500):
            with batch_transaction():
                queue_for_unlisted()
                _delete_unused(lock_movies(batch))

    transaction.on_commit(delete)


def queue_for_unlisted() -> None:
    """One transaction at a time adds or deletes them, so that two never add the same film."""
    queue_for(Brought)


def _agree(wanted: Facts, known: Facts) -> bool:
    if ids_conflict(wanted, known):
        return False
    if wanted.year and known.year and wanted.imdb_id and known.imdb_id:
        return abs(wanted.year - known.year) <= 1
    return wanted.year == known.year


def _delete_unused(movie_ids: Collection[int]) -> None:
    movies = Movie.objects.filter(pk__in=movie_ids, listed=False)
    delete_unused_movies(movie_ids=list(movies.values_list("pk", flat=True)))
