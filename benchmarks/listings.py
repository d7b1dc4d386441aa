"""How many of cinemas' listings reach their film, on the site in MOVIEREC_HOME.

The rules were written on the file's odd rows, and the even ones were held out.
"""

import argparse
import csv
import os
from pathlib import Path

import django


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listings", type=Path, help="a CSV of title and imdbId")
    parser.add_argument("--year", type=int, default=2025, help="of the screenings")
    parser.add_argument("--half", choices=["odd", "even"], default="even")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movierec.settings")
    django.setup()
    from movierec.movies.matching.listings import Listing, match_listings
    from movierec.movies.models import Movie

    with options.listings.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[options.half == "even" :: 2]
    found = match_listings([Listing(row["title"], "", options.year) for row in rows])
    movies = Movie.objects.in_bulk(filter(None, found))
    right = wrong = 0
    for row, pk in zip(rows, found, strict=True):
        if pk and movies[pk].imdb_id == int(row["imdbId"][2:]):
            right += 1
        else:
            wrong += bool(pk)
            print(f"{row['title']}: {movies[pk] if pk else 'no film'}")
    print(f"Of {len(rows)}: {right / len(rows):.1%} right, {wrong / len(rows):.1%} wrong")


if __name__ == "__main__":
    main()
