"""A data set's ratings, read once and kept in a temporary file. Knows no Django.

Nothing is written to the database until the whole file is known to be readable, and raters are
numbered in order of id, so the order of the rows leaves no trace.
"""

from collections.abc import Iterator
from typing import IO

import numpy as np

from movierec.catalogue.readers.ratings import RATING, Ratings

BLOCK = 200_000


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.size = 0
        self._raters: set[int] = set()

    def add(self, ratings: Ratings) -> None:
        self.file.write(ratings.tobytes())
        self.size += len(ratings)
        self._raters.update(np.unique(ratings["rater"]).tolist())

    @property
    def raters(self) -> list[int]:
        return sorted(self._raters)

    def __iter__(self) -> Iterator[Ratings]:
        self.file.seek(0)
        while block := self.file.read(BLOCK * RATING.itemsize):
            yield np.frombuffer(block, RATING)
