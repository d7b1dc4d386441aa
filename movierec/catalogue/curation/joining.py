"""Bringing a trusted source's films into the catalogue."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from movierec.catalogue.curation.merging import merge_movies
from movierec.core import bulk
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.matching import SourceMatcher
from movierec.movies.models import Movie, RemovedMovie
from movierec.movies.services import MovieGone

BATCH = 500


@dataclass
class Joined:
    movie_ids: list[int | None]  # For each film given, in order. None where it was left out.
    added: int = 0
    changed: int = 0
    confirmed: int = 0  # Members' unlisted films that are now listed, or part of a listed one.


def join_films(
    *,
    source: str,
    films: Sequence[Facts],
    add: bool = True,
    progress: Callable[[float], None] = lambda share: None,
) -> Joined:
    """Describe the films that the catalogue has and, unless `add` is off, list the others.

    It commits as it goes, and a second call with the same films writes nothing. So a load that
    was stopped can simply be repeated. A film without a title can only be found by its ids,
    and one that an admin deleted is not added again.
    """
    films = [film.cleaned().credited_to(source) for film in films]
    matcher = SourceMatcher(films)
    joined = Joined([None] * len(films))
    distinct = [at for at, first in enumerate(matcher.firsts) if at == first]
    for count, batch in enumerate(bulk.batches(distinct, BATCH)):
        progress(count * BATCH / len(distinct))
        with bulk.batch_transaction():
            copies = _join_batch(matcher, batch, joined, add=add)
        for copy, pk in copies.items():
            members = Movie.objects.filter(pk=pk).values("brought_by")
            if Movie.objects.filter(pk=copy, brought_by__in=members).exists():
                continue  # One member's import holds them as two films, so an admin should judge.
            with suppress(MovieGone), bulk.batch_transaction():
                merge_movies(duplicate=Movie(pk=copy), into=Movie(pk=pk), keep_facts=False)
                joined.confirmed += 1
    joined.movie_ids = [joined.movie_ids[first] for first in matcher.firsts]
    return joined


def _join_batch(
    matcher: SourceMatcher, batch: Sequence[int], joined: Joined, *, add: bool
) -> dict[int, int]:
    """Gives the members' copies that are left to merge, each with its listed film."""
    bulk.queue_for(Movie)  # Two sources at once must not both add a film.
    updates: dict[int, Facts] = {}
    confirmations: dict[int, Facts] = {}
    copies: dict[int, int] = {}
    new = []
    for at, place in matcher.places(batch).items():
        film = matcher.films[at]
        unlisted = [pk for pk in place.unlisted if pk not in confirmations and pk not in copies]
        if pk := place.listed:
            updates.setdefault(pk, film)
        elif unlisted and film.title:
            pk = unlisted.pop(0)
            confirmations[pk] = film
        else:
            new += [at] if add and film.title else []
            continue
        joined.movie_ids[at] = pk
        copies.update(dict.fromkeys(unlisted, pk))

    removed = list(RemovedMovie.objects.values_list("imdb_id", "wikidata_id"))
    imdb_ids, wikidata_ids = ({ids[kind] for ids in removed} - {None} for kind in (0, 1))
    new = [
        at
        for at in new
        if matcher.films[at].imdb_id not in imdb_ids
        and matcher.films[at].wikidata_id not in wikidata_ids
    ]
    services.lock_movies([*updates, *confirmations])
    joined.changed += services.update_movies(facts=updates)
    services.confirm_movies(facts=confirmations)
    joined.confirmed += len(confirmations)
    added = services.add_movies(films=[matcher.films[at] for at in new])
    joined.added += len(added)
    for at, pk in zip(new, added, strict=True):
        joined.movie_ids[at] = pk
    return copies
