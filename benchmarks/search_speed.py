"""Search and browsing through the API, on a real catalogue and on one grown to 87,000 films.

    python -m benchmarks.search_speed MOVIELENS_FOLDER METADATA_CSV [--postgresql]

The added films recombine the real titles' words and people's names, and are little known, as in
the long tail of a large release. Queries are made from real films, drawn by how often they were
rated. "First" is the share of queries whose first result has the film's title.
"""

import argparse
import contextlib
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import django
from django.core.management import call_command

from tests.processes.servers import PostgreSQL

FILMS = 87_000
QUERIES = 150
LISTS = [
    "movies/",
    "movies/?sort=title",
    "movies/?genre=Drama&sort=best",
    "movies/?genre=Western&year_from=1990&year_to=1999&sort=newest",
    "movies/?year_from=1950&year_to=1959",
    "people/",
    "genres/",
]


def mistyped(title: str, draw: random.Random) -> str:
    """With one letter of its longest word dropped, doubled, changed or swapped."""
    word = max(title.split(), key=len)
    at = draw.randrange(max(1, len(word) - 1))
    here, after = word[at], word[at + 1 : at + 2]
    slip = draw.choice([after, here * 2 + after, draw.choice("aeinrst") + after, after + here])
    return title.replace(word, word[:at] + slip + word[at + 2 :], 1)


def make_queries() -> dict[str, list[tuple[str, str]]]:
    from movierec.movies.models import Movie
    from movierec.movies.queries import people

    draw = random.Random(1)
    titles, counts = zip(
        *Movie.objects.order_by("pk").values_list("title", "rating_count"), strict=True
    )
    wanted = draw.choices(titles, counts, k=QUERIES)
    names = [person.name for person in people()[:QUERIES]]
    return {
        "whole title": [(title.lower(), title) for title in wanted],
        "with a typo": [(mistyped(title, draw), title) for title in wanted],
        "7 letters": [(title.removeprefix("The ")[:7], title) for title in wanted],
        "2 letters": [(title[:2], "") for title in wanted],
        "a surname": [(name.split()[-1], "") for name in names],
    }


def grow() -> None:
    from django.db import connection

    from movierec.core import bulk
    from movierec.movies.facts import Facts
    from movierec.movies.models import Movie
    from movierec.movies.queries import people
    from movierec.movies.services import add_movies

    draw = random.Random(0)
    real = list(Movie.objects.order_by("pk"))
    words = [word for movie in real for word in movie.title.split()]
    names = [person.name.split() for person in people()]

    def word() -> str:
        known = draw.choice(words)
        return known if draw.random() < 0.8 else known[:3] + draw.choice(words)[-4:].lower()

    crowd = [f"{draw.choice(names)[0]} {draw.choice(names)[-1]}" for _ in range(80_000)]
    films = [
        Facts(
            " ".join(word() for _ in like.title.split()),
            like.year,
            features={
                "genre": like.genres,
                "director": draw.choices(crowd, k=1),
                "cast": draw.choices(crowd, k=2),
            },
        )
        for like in draw.choices(real, k=FILMS - len(real))
    ]
    counts = [(draw.randrange(3), pk) for pk in add_movies(films=films)]
    with bulk.batch_transaction():
        bulk.update(Movie, ["rating_count"], counts)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


def measure(queries: dict[str, list[tuple[str, str]]]) -> dict[str, tuple[float, str]]:
    from django.test import Client

    client = Client(headers={"Host": "localhost"})

    def get(path: str, **query: str) -> tuple[float, dict]:
        started = time.perf_counter()
        reply = client.get(f"/api/v1/{path}", query)
        return 1000 * (time.perf_counter() - started), reply.json()

    found = {}
    for kind, pairs in queries.items():
        replies = [get("suggestions/", search=text) for text, _ in pairs]
        first = statistics.mean(
            [film["title"] for film in reply["movies"][:1]] == [title]
            for (_, reply), (_, title) in zip(replies, pairs, strict=True)
        )
        median = statistics.median(ms for ms, _ in replies)
        found[f"search: {kind}"] = median, f"{first:.0%}" if pairs[0][1] else ""
    for path in LISTS:
        found[path] = statistics.median(get(path)[0] for _ in range(50)), ""
    return found


def main(folder: Path, metadata: Path) -> None:
    django.setup()
    call_command("migrate", verbosity=0)
    call_command("import_dataset", folder)
    call_command("import_metadata", metadata)
    queries = make_queries()
    small = measure(queries)
    grow()
    print(f"{'median ms, first':64}{'real':>12}{'87,000':>12}  ratio")
    for name, (ms, first) in measure(queries).items():
        before, first_before = small[name]
        print(f"{name:64}{before:7.1f}{first_before:>5}{ms:7.1f}{first:>5}  {ms / before:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("metadata", type=Path)
    parser.add_argument("--postgresql", action="store_true", help="on a throwaway server")
    given = parser.parse_args()
    with (
        PostgreSQL() if given.postgresql else contextlib.nullcontext() as server,
        tempfile.TemporaryDirectory() as home,
    ):
        os.environ.update(
            MOVIEREC_HOME=home,
            DATABASE_URL=server.new_database() if server else "",
            DJANGO_SETTINGS_MODULE="movierec.settings",
        )
        main(given.folder, given.metadata)
