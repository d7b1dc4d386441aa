"""Keeping our record of a server's films in step with it."""

import hashlib
from collections.abc import Callable, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.catalogue.curation.joining import join_films
from movierec.core.bulk import batch_transaction, batches, reported_batches
from movierec.core.jobs.services import JobFailed
from movierec.media.libraries.models import Copy, Library, Server
from movierec.media.servers.clients import server_client
from movierec.media.servers.clients.base import DETAILS_AT_ONCE, RemoteLibrary
from movierec.media.servers.clients.values import RemoteFilm
from movierec.movies.facts import Facts
from movierec.movies.matching import match_films
from movierec.movies.services import lock_current
from movierec.movies.sources import MEDIA_SERVER
from movierec.ratings.services import changing_taste

BATCH = 500
COPY_FIELDS = ["library_id", "movie_id", "unidentified", "poster", "digest"]


def sync_libraries(server: Server, progress: Callable[[float], None]) -> None:
    """Add and update films, and remove those that a whole listing lacks.

    If a library couldn't be listed whole, it raises `JobFailed` once the rest is done.
    """
    listed: dict[str, tuple[Library, RemoteFilm]] = {}
    doubts: dict[int, str] = {}
    with server_client(server) as client:
        if client.identity().remote_id != server.remote_id:
            raise JobFailed(_("A different server answers there. Add it as a new one."))
        update_libraries(server, client.libraries())
        for library in server.libraries.filter(chosen=True).order_by("pk"):
            if library.missing:
                doubt = _("The server no longer has “%(library)s”. Its films are kept for now.")
            else:
                listing = client.films(library.remote_id)
                for film in listing.films:
                    listed.setdefault(film.remote_id, (library, film))
                # A disk that isn't mounted looks like an empty library.
                if listing.complete and (listing.films or not library.copies.exists()):
                    continue
                doubt = _("The server didn’t list all of “%(library)s”, so nothing was removed.")
            doubts[library.pk] = doubt % {"library": library.name}

    stored = {copy.remote_id: copy for copy in server.copies.all()}
    changed = _save_copies(server, listed, stored, progress)
    gone = [c.pk for key, c in stored.items() if key not in listed and c.library_id not in doubts]
    drop_copies(server, gone)
    if changed:
        server.accounts.update(due_at=timezone.now())
    if doubts:
        raise JobFailed(" ".join(doubts.values()))


def update_libraries(server: Server, found: Sequence[RemoteLibrary]) -> None:
    """Follow each library by its id or, where a rename has changed that, by its folders."""
    known = {library.remote_id: library for library in server.libraries.all()}
    lost = [known[key] for key in known.keys() - {remote.remote_id for remote in found}]
    for remote in found:
        renamed = (old for old in lost if old.folders and old.folders == remote.folders)
        library = known.get(remote.remote_id) or next(renamed, None) or Library(server=server)
        if library in lost:
            lost.remove(library)
        fields = {**remote._asdict(), "name": remote.name[:200], "missing": False}
        if any(getattr(library, name) != value for name, value in fields.items()):
            vars(library).update(fields)
            library.save(update_fields=list(fields) if library.pk else None)
    for library in lost:
        if not library.chosen:
            library.delete()
        elif not library.missing:
            library.missing = True
            library.save(update_fields=["missing"])


def drop_copies(server: Server, copy_ids: Sequence[int]) -> None:
    """The films stop being owned. They stay in the catalogue, with their ratings."""
    for batch in batches(copy_ids, BATCH):
        with batch_transaction():
            Copy.objects.filter(pk__in=batch).delete()
    if copy_ids:
        _outdate_lists(server)


def _save_copies(
    server: Server,
    listed: dict[str, tuple[Library, RemoteFilm]],
    stored: dict[str, Copy],
    progress: Callable[[float], None],
) -> bool:
    """Write the copies that are new or have changed, and give whether there were any."""
    copies = {key: _as_copy(server, library, film) for key, (library, film) in listed.items()}
    described, unidentified = [], []
    for key, copy in copies.items():
        old = stored.get(key)
        copy.movie_id = old.movie_id if old else None
        if copy.unidentified:
            if not (old and old.movie_id and old.digest == copy.digest):
                unidentified.append(copy)
        elif not old or old.unidentified or (old.movie_id and old.digest != copy.digest):
            described.append(copy)

    def facts_of(some: list[Copy]) -> list[Facts]:
        return [listed[copy.remote_id][1].facts for copy in some]

    if described:
        whole: dict[str, Facts] = {}
        with server_client(server) as client:
            for some in reported_batches(described, DETAILS_AT_ONCE, progress):
                found = client.details([copy.remote_id for copy in some])
                whole |= {film.remote_id: film.facts for film in found}
        films = [whole.get(copy.remote_id) or listed[copy.remote_id][1].facts for copy in described]
        joined = join_films(source=MEDIA_SERVER, films=films, progress=progress)
        for copy, movie_id in zip(described, joined.movie_ids, strict=True):
            copy.movie_id = movie_id or copy.movie_id
    # These may be home videos, so they count only as films that the catalogue plainly has.
    for copy, match in zip(unidentified, match_films(facts_of(unidentified)), strict=True):
        copy.movie_id = None if match.loose else match.movie_id

    changed = [copy for key, copy in copies.items() if _differs(copy, stored.get(key))]
    for batch in batches(changed, BATCH):
        with batch_transaction():
            current = lock_current([copy.movie_id for copy in batch if copy.movie_id])
            for copy in batch:
                copy.movie_id = current.get(copy.movie_id or 0)
            Copy.objects.bulk_create(
                batch,
                update_conflicts=True,
                unique_fields=["server", "remote_id"],
                update_fields=COPY_FIELDS,
            )
    if any(c.remote_id in stored and stored[c.remote_id].movie_id != c.movie_id for c in changed):
        _outdate_lists(server)
    return bool(changed)


def _as_copy(server: Server, library: Library, film: RemoteFilm) -> Copy:
    return Copy(
        server_id=server.pk,
        library_id=library.pk,
        remote_id=film.remote_id,
        unidentified=not (film.facts.imdb_id or film.facts.tmdb_id),
        poster=film.poster[:200],
        digest=hashlib.blake2b(repr(film.facts).encode(), digest_size=16).hexdigest(),
    )


def _differs(copy: Copy, old: Copy | None) -> bool:
    return not old or any(getattr(copy, name) != getattr(old, name) for name in COPY_FIELDS)


def _outdate_lists(server: Server) -> None:
    for account in server.accounts.select_related("user"):
        with changing_taste(account.user):
            pass
