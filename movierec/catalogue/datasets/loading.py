"""Writing a data set's ratings as fast as the database takes them."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from django.db import IntegrityError, connection, transaction
from numpy.typing import NDArray

from movierec.catalogue.datasets import raters
from movierec.catalogue.datasets.spool import Spool
from movierec.catalogue.readers.ratings import Ratings
from movierec.core import bulk
from movierec.core.sql import ids_in
from movierec.movies.services import lock_movies
from movierec.ratings import tallies
from movierec.ratings.models import Rating
from movierec.ratings.precedence import newer_sql

TABLE = Rating._meta.db_table
COLUMNS = "user_id, movie_id, half_stars, time"


def _replaces(new: str, old: str) -> str:
    """A file may rate a film twice at one time. The higher stands, whichever row came first."""
    higher = f"{new}.time = {old}.time AND {new}.half_stars > {old}.half_stars"
    return f"({newer_sql(new, old)} OR ({higher}))"


ON_CLASH = f"""
    ON CONFLICT (user_id, movie_id) DO UPDATE
    SET half_stars = excluded.half_stars, time = excluded.time, date_only = false
    WHERE {_replaces("excluded", TABLE)}
"""
ROWS_A_STATEMENT = 200

# PostgreSQL's binary COPY format: a count of fields, then the size and the value of each.
COPY_ROW = np.dtype(">i2, >i4,>i4, >i4,>i4, >i4,>i2, >i4,>i8")
COPY_START, COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"

# A row a rating, and a column for each of COLUMNS.
Rows = NDArray[np.int64]


@dataclass
class Loaded:
    written: int = 0
    # The members whose ratings were left alone, because they have used their accounts.
    skipped_members: set[int] = field(default_factory=set)


def load_ratings(
    spool: Spool,
    users: Mapping[int, int],
    movies: Mapping[int, int],
    done: Callable[[float], None],
    *,
    all_new: bool,
) -> Loaded:
    """Write the ratings a block at a time, each block together with its films' tallies.

    `users` and `movies` give our id for each of the data set's. `all_new` says that no clash is
    expected, which lets the rows go straight in.
    """
    to_user, to_movie = _translator(users), _translator(movies)
    loaded, seen = Loaded(), 0
    bulk.widen_cache()
    for block in spool:
        done(seen / spool.size)
        seen += len(block)
        rows = _latest(to_user(block["rater"]), to_movie(block["film"]), block)
        with bulk.batch_transaction():
            # The database doesn't check a rating's keys, so writers lock people and then films.
            in_block = np.unique(rows[:, 0]).tolist()
            user_ids = raters.lock_unused_accounts(in_block)
            loaded.skipped_members.update(set(in_block) - set(user_ids))
            movie_ids = lock_movies(np.unique(rows[:, 1]).tolist())
            rows = rows[np.isin(rows[:, 0], user_ids) & np.isin(rows[:, 1], movie_ids)]
            if all_new := all_new and _add(rows):
                written = len(rows)
                tallies.adjust(added=_tallies(rows), removed={})
            else:
                with tallies.tracking(Rating.objects.filter(user_id__in=ids_in(user_ids))):
                    written = _upsert(rows)
            if written:
                raters.note_new_ratings(user_ids)
        loaded.written += written
    return loaded


def _tallies(rows: Rows) -> tallies.Tallies:
    movie_ids, positions = np.unique(rows[:, 1], return_inverse=True)
    width = len(tallies.EMPTY)
    counts = np.bincount(positions * width + rows[:, 2] - 1, minlength=len(movie_ids) * width)
    return dict(zip(movie_ids.tolist(), counts.reshape(-1, width).tolist(), strict=True))


def _translator(ids: Mapping[int, int]) -> Callable[[NDArray[np.int64]], NDArray[np.int64]]:
    """Gives 0 for an id whose film or account has just been deleted."""
    theirs, ours = np.array([*sorted(ids.items()), (2**62, 0)], np.int64).T.copy()

    def translate(values: NDArray[np.int64]) -> NDArray[np.int64]:
        at = theirs.searchsorted(values)
        return np.where(theirs[at] == values, ours[at], 0)

    return translate


def _latest(users: NDArray[np.int64], movies: NDArray[np.int64], block: Ratings) -> Rows:
    """The rows in the order of the table's key, with the one that stands of each repeated pair."""
    rows = np.column_stack([users, movies, block["half_stars"], block["time"]])
    rows = rows[(users > 0) & (movies > 0)]
    keys = rows[:, 0] << 32 | rows[:, 1]
    if (np.diff(keys) > 0).all():
        return rows
    order = np.lexsort((rows[:, 3] << 4 | rows[:, 2], keys))
    return rows[order[np.append(np.diff(keys[order]) > 0, True)]]


def _add(rows: Rows) -> bool:
    """Insert the rows, unless one of them clashes."""
    try:
        with transaction.atomic(), connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                _copy(rows, TABLE)
            else:
                _insert(rows, "")
    except IntegrityError:
        return False
    return True


def _upsert(rows: Rows) -> int:
    with connection.wrap_database_errors:
        if connection.vendor != "postgresql":
            return _insert(rows, ON_CLASH)
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE TEMP TABLE arriving AS SELECT {COLUMNS} FROM {TABLE} LIMIT 0")
            _copy(rows, "arriving")
            # A clash would lock, and so rewrite, each row that is there already.
            cursor.execute(
                f"INSERT INTO {TABLE} ({COLUMNS}) SELECT * FROM arriving WHERE NOT EXISTS ("
                f" SELECT FROM {TABLE} AS old WHERE old.user_id BETWEEN %s AND %s"
                " AND (old.user_id, old.movie_id) = (arriving.user_id, arriving.movie_id)"
                f" AND NOT {_replaces('arriving', 'old')}"
                f") {ON_CLASH}",
                [int(rows[:, 0].min(initial=2**31 - 1)), int(rows[:, 0].max(initial=0))],
            )
            written: int = cursor.rowcount
            cursor.execute("DROP TABLE arriving")
            return written


def _copy(rows: Rows, table: str) -> None:
    packed = np.empty(len(rows), COPY_ROW)
    packed["f0"] = 4
    for column, size in enumerate([4, 4, 2, 8]):
        packed[f"f{2 * column + 1}"], packed[f"f{2 * column + 2}"] = size, rows[:, column]
    data = io.BytesIO(COPY_START + packed.tobytes() + COPY_END)
    with connection.cursor() as cursor:
        cursor.copy_expert(f"COPY {table} ({COLUMNS}) FROM STDIN (FORMAT binary)", data, 2**18)


def _insert(rows: Rows, ending: str) -> int:
    """SQLite spends less on a statement of many rows than on as many statements of one."""
    database = connection.connection
    whole = len(rows) - len(rows) % ROWS_A_STATEMENT
    written = 0
    for part, size in [(rows[:whole], ROWS_A_STATEMENT), (rows[whole:], 1)]:
        values = ", ".join(["(?, ?, ?, ?)"] * size)
        # FAIL, unlike ABORT, needs no journal of its own for each statement.
        sql = f"INSERT OR FAIL INTO {TABLE} ({COLUMNS}) VALUES {values} {ending}"
        written += database.executemany(sql, part.reshape(-1, 4 * size).tolist()).rowcount
    return written
