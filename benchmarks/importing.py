"""Importing a member's history: how right the matching is, and how its time grows.

    python benchmarks/importing.py DATA matching [--half development]
    python benchmarks/importing.py DATA speed

DATA holds ml-latest-small/ and exports/title-matching.csv, whose columns are Name, Year and the
right movieId (blank where the film is not in the catalogue). Each run has a throwaway SQLite site.
"""

import argparse
import csv
import io
import os
import random
import statistics
import tempfile
import time
import zlib
from pathlib import Path

import django

FILMS = 87_000
SIZES = [500, 5000]
UNKNOWN_SHARE = 0.4
REPEATS = 3


def matching(options: argparse.Namespace) -> None:
    """The rules were developed on the half whose name has an even CRC-32. Only that half's
    mistakes are ever shown, so that the other stays a fair test."""
    from movierec.catalogue.datasets.models import DatasetFilm
    from movierec.movies.facts import Facts
    from movierec.movies.matching import match_films

    movie_ids = dict(DatasetFilm.objects.values_list("source_id", "movie_id"))
    with (options.data / "exports/title-matching.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    matches = match_films([Facts(row["Name"], int(row["Year"] or 0) or None) for row in rows])
    parts = {"development": [], "held-out": [], "all": []}
    for row, match in zip(rows, matches, strict=True):
        right = movie_ids[int(row["movieId"])] if row["movieId"] else None
        half = "held-out" if zlib.crc32(row["Name"].encode()) % 2 else "development"
        parts[half].append((right, match))
        parts["all"].append((right, match))
        if half == "development" and (match.movie_id != right or match.candidates):
            print(f"  {row['Name']} ({row['Year']}) is film {right}, and got {match}")
    for name in [options.half] if options.half else parts:
        part = parts[name]
        present = sum(bool(right) for right, _ in part)
        found = sum(bool(right) and match.movie_id == right for right, match in part)
        wrong = sum(match.movie_id not in (None, right) for right, match in part)
        asked = sum(bool(match.candidates) for _, match in part)
        print(
            f"{name}: {len(part)} rows, found {found} of {present} ({found / present:.2%}),"
            f" wrong {wrong} ({wrong / len(part):.2%}), asked about {asked}"
        )


def speed(options: argparse.Namespace) -> None:
    """The catalogue is filled up with titles made of the real ones' words, in their years."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from movierec.imports import exporting, services
    from movierec.movies.facts import Facts
    from movierec.movies.models import Movie
    from movierec.movies.services import add_movies
    from movierec.users.models import User

    draw = random.Random(0)
    real = list(Movie.objects.exclude(year=None).values_list("title", "year"))
    words = [word for title, _ in real for word in title.split()]

    def invented() -> tuple[str, int, int]:
        title = " ".join(draw.choices(words, k=draw.randint(2, 5)))
        return title, draw.choice(real)[1], draw.randrange(10**8, 10**9)

    filling = [invented() for _ in range(FILMS - Movie.objects.count())]
    add_movies(films=[Facts(title, year, imdb_id=const) for title, year, const in filling])
    known = list(Movie.objects.values_list("title", "year", "imdb_id"))

    def export_of(size: int, with_ids: bool) -> io.BytesIO:
        unknown = round(size * UNKNOWN_SHARE)
        films = draw.sample(known, size - unknown) + [invented() for _ in range(unknown)]
        draw.shuffle(films)
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["Title", "Year", "Rating10", "Date", "Const" if with_ids else ""])
        for title, year, const in films:
            day = f"20{draw.randint(10, 24)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
            writer.writerow([title, year, draw.randint(1, 10), day, f"tt{const}" * with_ids])
        return io.BytesIO(text.getvalue().encode())

    for with_ids in (False, True):
        medians = []
        for size in SIZES:
            seconds = {"import": [], "export": [], "undo": []}
            for repeat in range(REPEATS):
                user = User.objects.create_user(f"member-{with_ids}-{size}-{repeat}")
                file = export_of(size, with_ids)
                marks = [time.perf_counter()]
                with CaptureQueriesContext(connection) as queries:
                    job = services.import_now(user=user, file=file, name="ratings.csv")
                marks.append(time.perf_counter())
                assert job.status == "done" and user.ratings.count() > 0.9 * size
                exporting.archive(user)
                marks.append(time.perf_counter())
                services.undo_import(job=job)
                services.perform_import(pk=job.pk)
                marks.append(time.perf_counter())
                assert not user.ratings.exists()
                for n, taken in enumerate(seconds.values()):
                    taken.append(marks[n + 1] - marks[n])
                count = len(queries)
                connection.queries_log.clear()
            medians.append(statistics.median(seconds["import"]))
            times = ", ".join(f"{name} {statistics.median(s):.2f} s" for name, s in seconds.items())
            print(f"{size} rows by {'id' if with_ids else 'title'}: {times}; {count} queries")
        print(f"ratio {medians[1] / medians[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["matching", "speed"])
    parser.add_argument("--half", choices=["development", "held-out"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MOVIEREC_HOME=home, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "movierec.settings"
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        call_command("import_dataset", options.data / "ml-latest-small")
        {"matching": matching, "speed": speed}[options.what](options)


if __name__ == "__main__":
    main()
