"""Writing many rows, where the ORM would spend far longer in Python than in the database."""

import io
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model

T = TypeVar("T")
Rows = Sequence[Sequence[Any]]

# SQLite's waiting writers don't queue: each looks again every 0.1 s. A run of transactions has to
# stand back for that long now and then, or it would starve them.
LONGEST_BURST = 0.7
PAUSE = 0.11
ROWS_A_STATEMENT = 200

_COPY_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def batches(items: Sequence[T], size: int = 2000) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]


def reported_batches(
    items: Sequence[T], size: int, progress: Callable[[float], None]
) -> Iterator[Sequence[T]]:
    """Like `batches`, and tells `progress` the share that is done before each."""
    for count, batch in enumerate(batches(items, size)):
        progress(count * size / len(items))
        yield batch


class BatchTransactions:
    """Transactions one after another, with room between them for the site's own writes."""

    since = 0.0
    last_ended = 0.0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        now = time.monotonic()
        if now - self.last_ended > PAUSE:
            self.since = now
        elif (
            now - self.since > LONGEST_BURST
            and connection.vendor == "sqlite"
            and not connection.in_atomic_block
        ):
            time.sleep(PAUSE - (now - self.last_ended))
            self.since = time.monotonic()
        with transaction.atomic():
            yield
        self.last_ended = time.monotonic()


batch_transaction = BatchTransactions()


def queue_for(model: type[Model]) -> None:
    """Wait for other transactions that asked the same, so that two never add the same row.

    SQLite has only one writer anyway.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [model._meta.db_table])


def insert(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    """Insert rows of plain values. The other columns get their fields' defaults."""
    if not rows:
        return
    defaults = {
        str(field.column): _plain(field, field.get_default())
        for field in model._meta.concrete_fields
        if field.column not in columns
        and not (field.primary_key or field.generated or field.has_db_default())
    }
    names = ", ".join(map(connection.ops.quote_name, [*columns, *defaults]))
    target = f"{model._meta.db_table} ({names})"
    rest = tuple(defaults.values())
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            ending = "".join(f"\t{_copy_text(value)}" for value in rest) + "\n"
            text = "".join(["\t".join(map(_copy_text, row)) + ending for row in rows])
            cursor.copy_expert(f"COPY {target} FROM STDIN", io.StringIO(text))
        else:
            # SQLite spends less on a statement of many rows than on as many statements of one.
            marks = f"({', '.join('?' * (len(columns) + len(rest)))})"
            whole = [(*row, *rest) for row in rows] if rest else rows
            for batch in batches(whole, ROWS_A_STATEMENT):
                # FAIL, unlike ABORT, needs no journal of its own for each statement.
                sql = f"INSERT OR FAIL INTO {target} VALUES {', '.join([marks] * len(batch))}"
                connection.connection.execute(sql, list(chain.from_iterable(batch)))


def insert_numbered(model: type[Model], columns: Sequence[str], rows: Rows) -> list[int]:
    """Like `insert`, and gives the rows' new ids, which ascend. Needs a transaction."""
    if not rows:
        return []
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass))"
                " FROM generate_series(1, %s)",
                [table, len(rows)],
            )
            ids = [pk for (pk,) in cursor.fetchall()]
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
            first = (cursor.fetchone()[0] or 0) + 1
            ids = list(range(first, first + len(rows)))
    insert(model, ["id", *columns], [(pk, *row) for pk, row in zip(ids, rows, strict=True)])
    return ids


def update(model: type[Model], columns: Sequence[str], rows: Rows) -> None:
    """Each row holds plain values for the columns, and then the id of the row that gets them."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            assignments = ", ".join(f"{column} = %s" for column in columns)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", rows)
            return
        fields = [field for field in model._meta.fields if field.column in columns]
        types = {field.column: field.cast_db_type(connection) for field in fields}
        assignments = ", ".join(f"{name} = given.{name}::{types[name]}" for name in columns)
        marks = f"({', '.join(['%s'] * (len(columns) + 1))})"
        for batch in batches(rows):
            cursor.execute(
                f"UPDATE {table} SET {assignments} FROM (VALUES {', '.join([marks] * len(batch))})"
                f" AS given ({', '.join(columns)}, id) WHERE {table}.id = given.id",
                list(chain.from_iterable(batch)),
            )


def _plain(field: Any, value: Any) -> Any:
    if field.get_internal_type() == "JSONField" and value is not None:
        return json.dumps(value)
    return field.get_db_prep_save(value, connection)


def _copy_text(value: Any) -> str:
    if isinstance(value, str):
        return (
            value if value.isprintable() and "\\" not in value else value.translate(_COPY_ESCAPES)
        )
    return "\\N" if value is None else str(value)


def widen_cache() -> None:
    """Let SQLite keep the indexes that a long load writes to. It suits a process that will end."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA cache_size = -65536")
