"""A file of ratings as arrays, a block at a time."""

import io
import warnings
from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from movierec.catalogue.readers.rows import LARGEST_ID, Problems, read_rows, source_id
from movierec.core.files.errors import BadValue
from movierec.core.files.tables import Row, Table

BLOCK = 2**20  # characters, or about 45,000 ratings
LATEST = 2**32  # The year 2106. A larger number is not a time in seconds.

RATING = np.dtype([("rater", "i8"), ("film", "i8"), ("half_stars", "i1"), ("time", "u4")])
Ratings = NDArray[np.void]


def read_ratings(table: Table, film_ids: Collection[int], problems: Problems) -> Iterator[Ratings]:
    """Arrays of RATING, with the file's own ids. A time of 0 is unknown."""
    known = np.fromiter(film_ids, np.int64)
    for first_line, text in table.blocks(BLOCK):
        ratings = _all_at_once(table, text, known)
        if ratings is None:
            ratings = _row_by_row(table, text, first_line, film_ids, problems)
        if len(ratings):
            yield ratings


def _all_at_once(table: Table, text: str, known: NDArray[np.int64]) -> Ratings | None:
    """None unless each row is plain and right. `_row_by_row` is the judge of the others."""
    separator = table.separator
    if len(separator) > 1:
        text, separator = text.replace(separator, "\t"), "\t"
    used = {"userid": "i8", "movieid": "i8", "rating": "f8", "timestamp": "i8"}
    names = [name if name in used else f"column {at}" for at, name in enumerate(table.header)]
    try:
        with warnings.catch_warnings(action="error"):
            cells = np.loadtxt(
                io.StringIO(text),
                [(name, used.get(name, "U1")) for name in names],
                comments=None,
                delimiter=separator,
                quotechar='"' if table.quoted else None,
                ndmin=1,
            )
    except (ValueError, Warning):
        return None
    times = cells["timestamp"] if "timestamp" in names else np.zeros(len(cells), np.int64)
    half_stars = cells["rating"] * 2
    if not (
        np.isin(half_stars, range(1, 11)).all()
        and np.isin(cells["movieid"], known).all()
        and 0 <= cells["userid"].min() <= cells["userid"].max() <= LARGEST_ID
        and 0 <= times.min() <= times.max() < LATEST
    ):
        return None
    ratings = np.empty(len(cells), RATING)
    ratings["rater"], ratings["film"] = cells["userid"], cells["movieid"]
    ratings["half_stars"], ratings["time"] = half_stars, times
    return ratings


def _row_by_row(
    table: Table, text: str, first_line: int, film_ids: Collection[int], problems: Problems
) -> Ratings:
    ratings = []

    def take(row: Row) -> None:
        rater, film = source_id(row, "userid"), source_id(row, "movieid")
        stars = row.number("rating")
        if stars is None:
            raise BadValue("The rating is missing.")
        if stars * 2 not in range(1, 11):
            raise BadValue("%(stars)g is not a rating of 0.5 to 5 in half stars.", stars=stars)
        if film not in film_ids:
            raise BadValue("Film %(id)s is not in the file of films.", id=film)
        ratings.append((rater, film, int(stars * 2), _seconds(row)))

    read_rows(table, take, problems, table.rows_in(io.StringIO(text), first_line))
    return np.array(ratings, RATING)


def _seconds(row: Row) -> int:
    seconds = row.number("timestamp") or 0
    if not 0 <= seconds < LATEST:
        raise BadValue("%(value)d is not a time in seconds since 1970.", value=seconds)
    return int(seconds)
