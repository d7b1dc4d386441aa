"""Copies of the servers' posters, kept in the store so that no page waits for a server."""

from collections.abc import Sequence
from typing import NamedTuple

from movierec.core import bulk
from movierec.core.http import ServiceError
from movierec.media.libraries.models import Copy, Server
from movierec.media.servers.clients.base import MediaClient
from movierec.movies import posters as store
from movierec.movies.models import Movie
from movierec.movies.services import lock_movies

MOST_FAILURES_IN_A_ROW = 3


class Poster(NamedTuple):
    movie_id: int
    server_id: int
    film_id: str
    remote_name: str

    @property
    def name(self) -> str:
        return store.name_for(store.SERVERS, f"{self.server_id} {self.film_id} {self.remote_name}")


def missing_posters(server: Server) -> list[Poster]:
    stored = store.stored_names(store.SERVERS)
    return [each for each in _wanted() if each.server_id == server.pk and each.name not in stored]


def fetch_posters(client: MediaClient, posters: Sequence[Poster]) -> None:
    """A poster that fails is left for the next sync. Several in a row mean the server is down."""
    names = {}
    failures = 0
    for poster in posters:
        try:
            image, failures = client.poster(poster.film_id, poster.remote_name), 0
        except ServiceError:
            image, failures = None, failures + 1
            if failures == MOST_FAILURES_IN_A_ROW:
                raise
        if image:
            store.save(poster.name, image)
            names[poster.movie_id] = poster.name
    _set_names(names)


def assign_posters() -> None:
    """Give each owned film its stored poster, and take the poster from every other film."""
    stored = store.stored_names(store.SERVERS)
    right = {each.movie_id: each.name for each in _wanted() if each.name in stored}
    shown = dict(Movie.objects.exclude(server_poster="").values_list("pk", "server_poster"))
    wrong = [pk for pk in right.keys() | shown.keys() if right.get(pk) != shown.get(pk)]
    _set_names({pk: right.get(pk, "") for pk in wrong})


def delete_unused() -> None:
    store.delete_all_but(store.SERVERS, {poster.name for poster in _wanted()})


def _wanted() -> list[Poster]:
    """For each film, the poster of its oldest copy that has one and is no home video."""
    copies = (
        Copy.objects.filter(unidentified=False)
        .exclude(poster="")
        .exclude(movie=None)
        .order_by("-pk")
    )
    rows = copies.values_list("movie_id", "server_id", "remote_id", "poster")
    return list({row[0]: Poster(*row) for row in rows}.values())


def _set_names(names: dict[int, str]) -> None:
    for movie_ids in bulk.batches(sorted(names), 500):
        with bulk.batch_transaction():
            bulk.update(
                Movie, ["server_poster"], [(names[pk], pk) for pk in lock_movies(movie_ids)]
            )
