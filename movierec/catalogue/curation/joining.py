"""The one way by which a source's films enter the catalogue."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from movierec.catalogue.curation.merging import merge_unless_held_apart
from movierec.core import bulk
from movierec.movies import services
from movierec.movies.facts import Facts
from movierec.movies.matching import Place, SourceMatcher, were_removed
from movierec.movies.models import Movie

BATCH = 2000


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
    places: Sequence[Place] | None = None,
    combine: services.Combine = Facts.updated_by,
    progress: Callable[[float], None] = lambda share: None,
) -> Joined:
    """Describe the films that the catalogue has and, unless `add` is off, list the others.

    Films are matched by ids and titles, unless the caller knows their `places`. One that an
    admin deleted is not added again. `combine` makes a film's new facts from its own and the
    source's.

    It commits as it goes, and a second call with the same films writes nothing. So a load that
    was stopped can simply be repeated.
    """
    films = [film.cleaned(source) for film in films]
    joining = _Joining(films, add, combine)
    if places is not None:
        joining.run(range(len(films)), lambda batch: {at: places[at] for at in batch}, progress)
        return joining.joined

    matcher = SourceMatcher(films)
    joining.digests = {at: films[at].digest() for at in matcher.distinct}
    unchanged = matcher.unchanged(joining.digests)
    joining.described.update(unchanged.values())
    joining.run([at for at in matcher.distinct if at not in unchanged], matcher.places, progress)
    ids = joining.joined.movie_ids
    return replace(joining.joined, movie_ids=[unchanged.get(at, ids[at]) for at in matcher.firsts])


class _Joining:
    """The state of one call. A film is known by its position in `films`."""

    def __init__(self, films: Sequence[Facts], add: bool, combine: services.Combine) -> None:
        self.films, self.add, self.combine = films, add, combine
        self.joined = Joined([None] * len(films))
        self.digests: dict[int, int] = {}
        # Where two of the source's films are one of ours, the first describes it.
        self.described: set[int] = set()

    def run(
        self,
        positions: Sequence[int],
        find: Callable[[Sequence[int]], Mapping[int, Place]],
        progress: Callable[[float], None],
    ) -> None:
        for batch in bulk.reported_batches(positions, BATCH, progress):
            with bulk.batch_transaction():
                bulk.queue_for(Movie)  # Two sources at once must not both add a film.
                copies = self._save(find(batch))
            for copy, pk in copies.items():
                self._merge(copy, pk)

    def _save(self, places: Mapping[int, Place]) -> dict[int, int]:
        """Gives the members' copies that are left to merge, each with its listed film."""
        films, joined = self.films, self.joined
        # The position of the film that describes each of ours, by id.
        updates: dict[int, int] = {}
        confirmations: dict[int, int] = {}
        copies: dict[int, int] = {}
        new = []
        for at, place in places.items():
            unlisted = [pk for pk in place.unlisted if pk not in confirmations and pk not in copies]
            if pk := place.listed:
                if pk not in self.described:
                    updates[pk] = at
            elif unlisted and films[at].title:
                pk = unlisted.pop(0)
                confirmations[pk] = at
            else:
                if self.add and films[at].title:
                    new.append(at)
                continue
            joined.movie_ids[at] = pk
            self.described.add(pk)
            copies.update(dict.fromkeys(unlisted, pk))

        services.lock_movies([*updates, *confirmations])
        facts = {pk: films[at] for pk, at in updates.items()}
        joined.changed += services.revise_movies(facts=facts, combine=self.combine)
        services.confirm_movies(facts={pk: films[at] for pk, at in confirmations.items()})
        joined.confirmed += len(confirmations)
        removed = were_removed({at: films[at] for at in new})
        new = [at for at in new if at not in removed]
        ids = services.add_cleaned_movies(films=[films[at] for at in new])
        added = dict(zip(ids, new, strict=True))
        joined.added += len(added)
        for pk, at in added.items():
            joined.movie_ids[at] = pk
        self.described.update(added)
        if self.digests:
            written = updates | confirmations | added
            bulk.update(
                Movie, ["source_digest"], [(self.digests[written[pk]], pk) for pk in written]
            )
        return copies

    def _merge(self, copy: int, pk: int) -> None:
        with suppress(services.MovieGone), bulk.batch_transaction():
            self.joined.confirmed += merge_unless_held_apart(
                duplicate=Movie(pk=copy), into=Movie(pk=pk)
            )
