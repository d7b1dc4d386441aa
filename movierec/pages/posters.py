"""Choosing a design for each film's poster and each avatar. static/css/posters.css draws them."""

import textwrap
import zlib
from random import Random

from movierec.movies.models import Movie

HUES = 20
LAYOUTS = 4

# The palettes, motifs and letterings that suit a genre. The first genre here that a film has wins.
MOODS = {
    "Horror": ([0, 1, 2, 4, 14, 3], [1, 5, 11, 12, 15, 17, 18, 20, 23], [1, 2, 3]),
    "Western": ([12, 15, 18, 9, 13], [0, 2, 8, 13, 14], [1, 3]),
    "Animation": ([8, 9, 10, 11, 13, 19, 6], [8, 9, 13, 16, 17, 18, 19, 22], [0, 3]),
    "Sci-Fi": ([5, 6, 7, 8, 2, 3, 17, 0], [0, 1, 4, 7, 9, 10, 11, 14, 17], [1, 2]),
    "Film-Noir": ([0, 3, 4, 17], [4, 5, 6, 10, 12, 20, 21], [1, 2]),
    "War": ([16, 18, 1, 17, 15], [0, 2, 4, 14, 15, 18], [1, 2]),
    "Musical": ([6, 9, 10, 14, 19, 8], [1, 4, 8, 12, 16, 21], [0, 3]),
    "Fantasy": ([6, 7, 16, 19, 5, 14], [2, 5, 13, 16, 17, 18, 20], [0, 2, 3]),
    "Crime": ([0, 1, 3, 4, 18, 9, 5], [1, 4, 6, 10, 12, 14, 15, 20], [0, 1, 2]),
    "Romance": ([10, 14, 19, 13, 11, 12], [0, 3, 10, 13, 16, 17, 19, 21, 22], [0, 2, 3]),
    "Comedy": ([9, 10, 11, 12, 13, 8, 19], [3, 8, 9, 10, 12, 13, 16, 22, 23], [0, 1, 3]),
    "Thriller": ([0, 1, 2, 3, 4, 5, 7, 17], [1, 4, 6, 11, 12, 14, 15, 20], [1, 2]),
    "Action": ([1, 5, 8, 12, 15, 3, 7], [1, 2, 4, 8, 10, 14, 15], [1, 3]),
    "Adventure": ([7, 12, 13, 15, 16, 8], [0, 2, 8, 13, 14, 18, 19], [0, 1, 3]),
}
ANY_MOOD = (
    [4, 5, 7, 11, 13, 14, 15, 16, 17, 18],
    [0, 2, 3, 4, 5, 6, 9, 10, 12, 13, 16, 18, 19, 21, 23],
    [0, 2, 3],
)

# For each size of lettering, from the largest, the letters in a line and the lines that fit.
SIZES = [(7, 2), (9, 2), (12, 3), (14, 3)]


def poster_classes(movie: Movie) -> str:
    """The design depends on the film alone, so it is the same on every site."""
    hues, motifs, letterings = next((MOODS[g] for g in MOODS if g in movie.genres), ANY_MOOD)
    draw = Random(zlib.crc32(f"{movie.title} {movie.year}".encode()))
    size = next((n for n, room in enumerate(SIZES) if _fits(movie.title, *room)), len(SIZES))
    return (
        f"hue-{draw.choice(hues)} motif-{draw.choice(motifs)} type-{draw.choice(letterings)}"
        f" layout-{draw.randrange(LAYOUTS)} size-{size}{draw.choice(['', ' flip'])}"
    )


def palette(movie: Movie) -> str:
    """The class that gives an element the colours of the film's poster."""
    return poster_classes(movie).split()[0]


def avatar_hue(name: str) -> int:
    return zlib.crc32(name.encode()) % HUES


def _fits(title: str, letters: int, lines: int) -> bool:
    wrapped = textwrap.wrap(title, letters, break_long_words=False)
    return len(wrapped) <= lines and all(len(line) <= letters for line in wrapped)
