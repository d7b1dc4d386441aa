"""How often the titles of a member's import reach the right film.

    python benchmarks/matching.py DATA [--half development]

DATA holds ml-latest-small/ and exports/title-matching.csv, whose columns are Name, Year and the
right movieId (blank where the film is not in the catalogue). Each run has a throwaway SQLite site.
"""

import argparse
import csv
import os
import tempfile
import zlib
from pathlib import Path

import django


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["development", "held-out"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MOVIEREC_HOME=home, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "movierec.settings"
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        call_command("import_dataset", options.data / "ml-latest-small")
        matching(options)


if __name__ == "__main__":
    main()
