"""Keeping one member's account in step: what they may play, their history and their playlist."""

from django.utils.translation import gettext as _

from filtering.queries import LIST_LENGTH, Filters, recommend
from movierec.core.bulk import batches
from movierec.core.http import ServiceError
from movierec.core.jobs.services import JobFailed
from movierec.core.sql import ids_in
from movierec.media.libraries.models import Access, Library
from movierec.media.servers.clients import account_client, server_client
from movierec.media.servers.clients.base import Listing, MediaClient
from movierec.media.servers.models import Account
from movierec.media.servers.services import history
from movierec.movies.models import Movie
from movierec.ratings.services import changing_taste

PLAYLIST_LENGTH = 30


def sync_account(account: Account) -> None:
    chosen = account.server.libraries.filter(chosen=True).values_list("remote_id", flat=True)
    with account_client(account) as client:
        listing = client.playable_films(set(chosen))
        if not _still_linked(account):
            return
        _update_access(account, listing)
        _bring_history(account, listing)
        if account.wants_playlist:
            _update_playlist(account, client, listing)
    if not listing.complete:
        raise JobFailed(_("The server didn’t list all your films, so nothing was removed."))


def _still_linked(account: Account) -> bool:
    return Account.objects.filter(pk=account.pk).exists()


def _update_access(account: Account, listing: Listing) -> None:
    copies = dict(account.server.copies.values_list("remote_id", "pk"))
    allowed = {copies[film.remote_id] for film in listing.films if film.remote_id in copies}
    rows = Access.objects.filter(user=account.user, copy__server=account.server)
    had = set(rows.values_list("copy_id", flat=True))
    gained, lost = allowed - had, had - allowed if listing.complete else set()
    if lost:  # A disk that isn't mounted looks like an empty library.
        kept = account.server.copies.filter(library__in=_unreadable_libraries(account, lost))
        lost -= set(kept.values_list("pk", flat=True))
    if not (gained or lost):
        return
    with changing_taste(account.user):
        if _still_linked(account):  # Unlinking takes the same lock.
            new = [Access(user_id=account.user_id, copy_id=pk) for pk in sorted(gained)]
            Access.objects.bulk_create(new, batch_size=2000)
            for batch in batches(sorted(lost)):
                rows.filter(copy_id__in=batch).delete()


def _bring_history(account: Account, listing: Listing) -> None:
    """Only the chosen libraries count, so that home videos and the like stay out."""
    server = account.server
    movie_ids = dict(server.copies.exclude(movie=None).values_list("remote_id", "movie_id"))
    films = [
        film
        for film in listing.films
        if (film.watched or film.half_stars) and film.remote_id in movie_ids
    ]
    names = Movie.objects.only("title", "year", "imdb_id", "tmdb_id")
    found = names.in_bulk({movie_ids[film.remote_id] for film in films})
    movies = {key: found[pk] for key, pk in movie_ids.items() if pk in found}
    history.deliver(
        user=account.user,
        source=server.kind,
        name=server.name,
        films=films,
        movies=movies,
        server_id=server.remote_id,
    )


def _update_playlist(account: Account, client: MediaClient, listing: Listing) -> None:
    """Ours is known by its id alone, so a playlist with the same name is never touched."""
    # The importer may not have saved the latest viewings yet.
    watched = {film.remote_id for film in listing.films if film.watched}
    wanted = [key for key in _recommended_copies(account) if key not in watched][:PLAYLIST_LENGTH]
    entries = None
    if account.playlist_id:
        try:
            entries = client.playlist(account.playlist_id)
        except ServiceError as error:
            if error.status != 404:
                raise
    if entries is None and wanted:
        playlist_id = client.create_playlist(_("For you"), wanted)
        Account.objects.filter(pk=account.pk).update(playlist_id=playlist_id)
    elif entries is not None and [entry.film_id for entry in entries] != wanted:
        client.refill_playlist(account.playlist_id, entries, wanted)
    if not wanted:
        raise JobFailed(
            _("Your playlist is empty: there is nothing here that we can suggest to you.")
        )


def _unreadable_libraries(account: Account, lost: set[int]) -> list[int]:
    """Of the libraries that the member has lost films from, those that list nothing to anyone."""
    libraries = Library.objects.filter(copies__in=ids_in(lost)).distinct()
    with server_client(account.server) as client:
        return [each.pk for each in libraries if each.missing or client.is_empty(each.remote_id)]


def _recommended_copies(account: Account) -> list[str]:
    account.user.refresh_from_db()
    items = recommend(account.user, Filters(library_only=True), limit=LIST_LENGTH).items
    movie_ids = [item.movie.pk for item in items]
    copies = account.server.copies.filter(access__user=account.user, movie_id__in=movie_ids)
    remote_ids = dict(copies.order_by("-pk").values_list("movie_id", "remote_id"))
    return [remote_ids[pk] for pk in movie_ids if pk in remote_ids]
