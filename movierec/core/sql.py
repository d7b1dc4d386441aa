"""Plain SQL, for bulk reads and for search."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection
from django.db.models.expressions import RawSQL


def fetch(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def id_list(ids: Collection[int]) -> str:
    """What follows IN."""
    return f"({', '.join(str(int(pk)) for pk in ids) or 'NULL'})"


def ids_in(ids: Collection[int]) -> RawSQL:
    """For an `__in` lookup. It is far quicker than a long list, and has no limit of length."""
    return RawSQL(id_list(ids).strip("()"), [])
