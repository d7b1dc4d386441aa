"""How many rows of real diaries reach a listed film with facts, in the site's present catalogue.

    python -m benchmarks.diary_coverage RATINGS.csv

The file has the columns person, title and year, as a Letterboxd export has no ids. Each person's
rows go through the importer's matching. A film has facts if it has a length and a director.
"""

import argparse
import csv
import os
import statistics
from collections import defaultdict
from pathlib import Path

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path)
    path = parser.parse_args().ratings
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")
    django.setup()
    from movierec.movies.facts import Facts
    from movierec.movies.matching import match_films
    from movierec.movies.models import Movie

    diaries = defaultdict(list)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            diaries[row["person"]].append(Facts(row["title"], int(row["year"] or 0) or None))
    described = Movie.objects.listed().filter(runtime__gt=0, features__kind="director")
    years = dict(described.values_list("pk", "year"))
    # The catalogue's last year is taken to be incomplete.
    last_year = max(filter(None, years.values()))

    for label, before in [("All rows", 9999), (f"Films before {last_year}", last_year)]:
        counts = []
        for diary in diaries.values():
            if films := [film for film in diary if (film.year or 0) < before]:
                found = sum(match.movie_id in years for match in match_films(films))
                counts.append((found, len(films)))
        shares = [found / rows for found, rows in counts]
        found, rows = map(sum, zip(*counts, strict=True))
        print(
            f"{label}: {found:,} of {rows:,} ({found / rows:.1%}); the median diary "
            f"{statistics.median(shares):.1%}, from {min(shares):.0%} to {max(shares):.0%}"
        )


if __name__ == "__main__":
    main()
