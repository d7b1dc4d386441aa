"""Films that the catalogue lacks, and that an import adds as unlisted films.

Nobody has checked what an upload says about a film. So two members share one only if both files
give the same title and year, and their ids agree. If a shared id were enough, one member could
choose the title that another sees.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef

from movierec.core.bulk import batch_transaction, queue_for
from movierec.imports.models import ImportRow
from movierec.lists.models import ListEntry
from movierec.movies.facts import Facts
from movierec.movies.matching import same_unlisted, spelling
from movierec.movies.models import Movie
from movierec.movies.services import add_movies, delete_unused_movies, lock_movies
from movierec.movies.titles import title_key
from movierec.ratings.bulk import scores_of, write_scores
from movierec.users.models import User

Brought = Movie.brought_by.through


@dataclass
class _Film:
    facts: Facts
    pk: int = 0  # until it is added


class UnlistedFinder:
    """Finds the unlisted film for each of the given ones, or adds it. Needs a transaction.

    Finding and adding are two steps, so that the caller can lock the existing films in between,
    together with the other films that it writes to.
    """

    def __init__(
        self, films: Sequence[Facts], *, avoid: Collection[int] = (), apart: Collection[int] = ()
    ) -> None:
        """The films at the positions `apart` are namesakes, of which no two may become one."""
        if films:
            queue_for_unlisted()
        keys = {title_key(name) for film in films for name in (film.title, *film.other_titles)}
        movies = Movie.objects.filter(listed=False, sort_key__in=keys).exclude(pk__in=avoid)
        self.known: dict[str, list[_Film]] = defaultdict(list)
        for row in movies.order_by("pk").values("id", "title", "year", "imdb_id", "tmdb_id"):
            facts = Facts(row["title"], row["year"], imdb_id=row["imdb_id"], tmdb_id=row["tmdb_id"])
            self.known[spelling(facts.title)].append(_Film(facts, row["id"]))
        self.films: list[_Film] = []
        for position, film in enumerate(films):
            taken = [self.films[n] for n in apart if n < position] if position in apart else []
            self.films.append(self._find(film, taken))

    @property
    def existing_ids(self) -> list[int]:
        return [film.pk for film in self.films if film.pk]

    def save(self, user: User, current: Mapping[int, int]) -> list[int]:
        """Let the member see all the films, and return their ids in order.

        `current` gives the id that each existing film has now that it is locked, after any merge.
        """
        distinct = {id(film): film for film in self.films}.values()
        for film in distinct:
            film.pk = current.get(film.pk, 0)
        new = [film for film in distinct if not film.pk]
        added = add_movies(films=[film.facts for film in new], listed=False)
        for film, pk in zip(new, added, strict=True):
            film.pk = pk
        bring(user=user, movie_ids=self.existing_ids)
        return self.existing_ids

    def _find(self, wanted: Facts, taken: list[_Film]) -> _Film:
        for name in (wanted.title, *wanted.other_titles):
            for film in self.known[spelling(name)]:
                if same_unlisted(wanted, film.facts) and not any(film is each for each in taken):
                    if wanted.imdb_id and not film.facts.imdb_id:
                        # Not stored: it only keeps a namesake with another id off this film.
                        film.facts = replace(film.facts, imdb_id=wanted.imdb_id)
                    return film
        film = _Film(replace(wanted, other_titles=()))
        self.known[spelling(wanted.title)].append(film)
        return film


def bring(*, user: User, movie_ids: Collection[int]) -> None:
    links = [Brought(movie_id=pk, user_id=user.pk) for pk in set(movie_ids)]
    Brought.objects.bulk_create(links, ignore_conflicts=True)


def release(*, user: User, movie_ids: Collection[int]) -> None:
    """Unlink the member from the films that they no longer use, and delete any that nobody has.

    The caller has called `queue_for_unlisted` and holds the films' locks.
    """
    links = Brought.objects.filter(user_id=user.pk, movie_id__in=movie_ids)
    links = links.exclude(
        Exists(ImportRow.objects.filter(job__user=user, movie_id=OuterRef("movie_id")))
    )
    listed = ListEntry.objects.filter(movie_list__user=user)
    for rows in (user.ratings, user.viewings, user.marks, user.comments, listed):
        links = links.exclude(Exists(rows.filter(movie_id=OuterRef("movie_id"))))
    links.delete()
    _delete_unused(movie_ids)


def release_all(*, user: User) -> None:
    """For an account that is being erased: delete the unlisted films that nobody else has."""
    links = Brought.objects.filter(user_id=user.pk)
    while movie_ids := list(links.values_list("movie_id", flat=True)[:500]):
        with batch_transaction():
            queue_for_unlisted()
            locked = lock_movies(movie_ids)
            write_scores(user=user, scores=dict.fromkeys(scores_of(user, locked)))
            for rows in (user.viewings, user.marks, links):
                rows.filter(movie_id__in=movie_ids).delete()
            _delete_unused(locked)


def queue_for_unlisted() -> None:
    """One transaction at a time adds or deletes them, so that two never add the same film."""
    queue_for(Brought)


def _delete_unused(movie_ids: Collection[int]) -> None:
    movies = Movie.objects.filter(pk__in=movie_ids, listed=False)
    delete_unused_movies(movie_ids=list(movies.values_list("pk", flat=True)))
