"""A first sync of a media server's library and one member's history, and then a repeat.

    python -m benchmarks.media_sync [--kind jellyfin] [--films 10000]

The server is the tests' stand-in, on loopback in a thread of this process, so the wall time
includes its work and the CPU time doesn't. The site is a throwaway one on SQLite.
"""

import argparse
import os
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import django

WATCHED_SHARE = 0.2
WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
GENRES = ["Action", "Comedy", "Drama", "Horror", "Romance", "Thriller", "Western"]


def fill(remote: Any, count: int) -> None:
    from tests.media.stand_ins import Film, Play

    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghilmnoprstu", k=6)) for _ in range(20_000)]
    people = [" ".join(draw.sample(words, 2)).title() for _ in range(4 * count)]
    for number in range(1, count + 1):
        film = Film(number, " ".join(draw.sample(words, 3)).title(), draw.randint(1950, 2025))
        film.imdb_id = film.tmdb_id = number
        film.genres, film.plot = tuple(draw.sample(GENRES, 2)), " ".join(draw.sample(words, 50))
        film.director, film.cast = draw.choice(people), tuple(draw.sample(people, 10))
        film.poster = f"p{number}"
        remote.shelves[0].films.append(film)
        if draw.random() < WATCHED_SHARE:
            remote.people["alice"].plays[number] = Play(1_500_000_000 + draw.randrange(2 * 10**8))


def measure(name: str, work: Callable[[], None]) -> None:
    from django.db import connection

    writes: Counter[str] = Counter()

    def note(execute: Any, sql: str, *rest: Any) -> Any:
        if write := WRITE.match(sql):
            writes[write[1]] += 1
        return execute(sql, *rest)

    wall, cpu = time.perf_counter(), time.thread_time()
    with connection.execute_wrapper(note):
        work()
    print(f"{name}: {time.perf_counter() - wall:.1f} s, {time.thread_time() - cpu:.1f} s of CPU")
    print(f"  statements that wrote: {dict(writes)}")


def run(kind: str, count: int) -> None:
    from django.core.management import call_command

    from movierec.imports.services import perform_import
    from movierec.media.libraries.models import Access
    from movierec.media.servers.models import Account
    from movierec.media.servers.services.servers import add_server
    from movierec.media.servers.sync import running, schedule
    from movierec.movies.models import Movie
    from movierec.users.models import User
    from tests.media.stand_ins import ADMIN_TOKEN, Emby, Jellyfin, Plex
    from tests.servers import serving

    call_command("migrate", verbosity=0)
    remote = {"jellyfin": Jellyfin, "emby": Emby, "plex": Plex}[kind]()
    fill(remote, count)
    user, person = User.objects.create_user("alice"), remote.people["alice"]
    with serving(remote) as http:
        server = add_server(kind=kind, address=http.url, token=ADMIN_TOKEN)
        server.libraries.update(chosen=True)
        token = remote.new_token(person)
        Account.objects.create(user=user, server=server, remote_id=person.id, token=token)

        def sync() -> None:
            schedule.sync_server_soon(server)
            running.perform_sync(pk=server.sync.pk)
            for job in user.imports.filter(state="queued"):
                perform_import(pk=job.pk, take_turns=False)

        measure("First sync", sync)
        posters = Movie.objects.exclude(server_poster="").count()
        print(
            f"  {Access.objects.count()} films, {user.viewings.count()} viewings, {posters} posters"
        )
        measure("Repeat", sync)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=["jellyfin", "emby", "plex"], default="jellyfin")
    parser.add_argument("--films", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MOVIEREC_HOME=home, DATABASE_URL="", REDIS_URL="", MOVIEREC_STORE="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "movierec.settings"
        django.setup()
        run(options.kind, options.films)


if __name__ == "__main__":
    main()
