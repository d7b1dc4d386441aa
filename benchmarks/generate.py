"""Write a made-up release in MovieLens's CSV layout, with MovieLens's shape.

    python benchmarks/generate.py FOLDER --ratings 32000000

Members and films have long tails, members have tastes that decide what they watch and how they
rate it, and ratings come in dated sittings. It is for timing, and says nothing about accuracy.
"""

import argparse
import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

RATINGS_A_MEMBER = 160
FILMS = 87_000
FEWEST_RATINGS = 20
CIRCLES = 64  # groups of films that appeal to the same people
CIRCLES_A_MEMBER = 6
DRAWS_BY_FAME = 15
MEMBERS_AT_ONCE = 10_000
FIRST_TIME, LAST_TIME = 820_454_400, 1_696_118_400  # 1996 to 2023
GENRES = (
    "Drama Comedy Thriller Romance Action Documentary Horror Crime Adventure Sci-Fi Animation "
    "Children Mystery Fantasy War Western Musical Film-Noir IMAX"
)
COMMON_WORDS = (
    "man love night last life story day girl house dead world black time little christmas american "
    "dark blood city king big war death red lost secret home blue good woman star summer great "
    "white wild road murder island return moon river heart ghost fire boy lady dream street devil"
)
SYLLABLES = (
    "ba bel cor da den el fa gar ha in ka lo lé ma mon na or pe qui ra ros sa ta tor ul ven wi zo"
)


@dataclass
class Films:
    shares: np.ndarray  # of all viewings
    circles: np.ndarray
    quality: np.ndarray


def make_films(count: int, rng: np.random.Generator) -> Films:
    # About nine tenths of the ratings go to the first 4,000 films.
    ranks = rng.permutation(count)
    shares = (ranks + 20.0) ** -0.6 / (1 + (ranks / 1500) ** 1.9)
    quality = rng.normal(0, 0.38, count) - 0.1 * np.log((ranks + 50) / 700)
    return Films(shares / shares.sum(), rng.integers(CIRCLES, size=count), quality)


def film_rows(films: Films, rng: np.random.Generator) -> Iterator[tuple[int, str, str]]:
    count, genres, syllables = len(films.shares), GENRES.split(), SYLLABLES.split()
    invented = [
        "".join(row[: 2 + i % 3]) for i, row in enumerate(rng.choice(syllables, (30_000, 4)))
    ]
    words = np.array(COMMON_WORDS.split() + invented)
    picks = words[(len(words) ** rng.random((count, 4)) - 1).astype(int)]
    forms = ["{}", "{} {}", "{}, The", "{} {}, The", "{} of the {}", "{} in {}", "{} {}: {} {}"]
    typical = (len(genres) * rng.random((CIRCLES, 3)) ** 2).astype(int)
    years = 2023 - np.minimum(rng.exponential(22, count), 120).astype(int)
    for film, form in enumerate(rng.choice(forms, count)):
        own = typical[films.circles[film], : 1 + film % 3]
        title = form.format(*(word.capitalize() for word in picks[film]))
        yield film + 1, f"{title} ({years[film]})", "|".join(sorted({genres[g] for g in own}))


def history_lengths(ratings: int, films: int, rng: np.random.Generator) -> np.ndarray:
    extra = rng.lognormal(0, 1.35, max(1, ratings // RATINGS_A_MEMBER))
    extra *= (RATINGS_A_MEMBER - FEWEST_RATINGS) / extra.mean()
    return np.minimum(FEWEST_RATINGS + extra.round().astype(int), films // 4)


def make_ratings(films: Films, lengths: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows of member, film, half stars and time, by member and then film."""
    count = len(films.shares)
    by_circle = np.argsort(films.circles, kind="stable")
    bounds = np.append(0, np.cumsum(np.bincount(films.circles, films.shares, CIRCLES)))
    reach = np.cumsum(films.shares[by_circle])
    favourites = rng.integers(CIRCLES, size=(len(lengths), CIRCLES_A_MEMBER))
    finished, pairs, missing = [], np.empty(0, dtype=np.int64), lengths
    while missing.any():
        members = np.repeat(np.arange(len(lengths)), missing)
        circles = favourites[members, rng.integers(CIRCLES_A_MEMBER, size=len(members))]
        by_taste = rng.uniform(bounds[circles], bounds[circles + 1])
        points = np.where(rng.random(len(members)) < 0.5, by_taste, rng.random(len(members)))
        drawn = by_circle[np.minimum(np.searchsorted(reach, points), count - 1)]
        # Whoever has drawn most of the well-known films goes on to any film at all.
        if len(finished) > DRAWS_BY_FAME:
            drawn = rng.integers(count, size=len(members))
        pairs = np.sort(np.append(pairs, members * count + drawn))
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        missing = (lengths - np.bincount(pairs // count, minlength=len(lengths))) * (missing > 0)
        done = missing[pairs // count] == 0
        finished.append(pairs[done])
        pairs = pairs[~done]
    members, rated = np.divmod(np.sort(np.concatenate(finished)), count)
    favoured = (favourites[members] == films.circles[rated, None]).any(axis=1)
    stars = 3.35 + films.quality[rated] + rng.normal(0, 0.42, len(lengths))[members]
    stars += 0.45 * favoured + rng.normal(0, 0.8, len(rated))
    # Well-known films come first, and most of a history is entered in the first sitting.
    progress = rng.random(len(rated)) * (films.shares[rated] / films.shares.max()) ** -0.15 / 4
    starts = rng.uniform(FIRST_TIME, LAST_TIME, len(lengths))[members]
    later = np.minimum(progress, 1) ** 2 * np.minimum(LAST_TIME - starts, 1e8)
    times = starts + np.where(rng.random(len(rated)) < 0.7, progress * 20 * lengths[members], later)
    return np.column_stack([members, rated, np.clip(2 * stars, 1, 10).round(), times]).astype(int)


def as_csv(rows: np.ndarray) -> bytes:
    """Formats digit by digit across all rows at once, as a Python loop would take minutes."""

    def digits(numbers: np.ndarray) -> list[np.ndarray]:
        numbers = numbers.astype(np.uint32)
        powers = [10**place for place in reversed(range(len(str(numbers.max()))))]
        return [(numbers // p % 10 + 48).astype("u1") * ((numbers >= p) | (p == 1)) for p in powers]

    members, films, halves, times = rows.T
    fields = [members + 1, films + 1, halves // 2, halves % 2 * 5, times]
    columns = []
    for field, end in zip(fields, b",,.,\n", strict=True):
        columns += [*digits(field), np.full(len(rows), end, dtype="u1")]
    return np.array(columns).T.tobytes().replace(b"\0", b"")


def write_release(folder: Path, ratings: int, n_films: int = FILMS, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    films = make_films(n_films, rng)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "movies.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("movieId", "title", "genres"), *film_rows(films, rng)])
    lengths = history_lengths(ratings, n_films, rng)
    with (folder / "ratings.csv").open("wb") as file:
        file.write(b"userId,movieId,rating,timestamp\n")
        for first in range(0, len(lengths), MEMBERS_AT_ONCE):
            rows = make_ratings(films, lengths[first : first + MEMBERS_AT_ONCE], rng)
            rows[:, 0] += first
            file.write(as_csv(rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ratings", type=int, default=3_200_000, help="160 to a member")
    parser.add_argument("--films", type=int, default=FILMS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write_release(arguments.folder, arguments.ratings, arguments.films, arguments.seed)
