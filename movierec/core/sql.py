"""Plain SQL, for bulk reads and for the few queries where the ORM was measured to be too slow."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


def fetch(sql: str, params: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


def id_list(ids: Collection[int]) -> str:
    """What follows IN."""
    return f"({', '.join(str(int(pk)) for pk in ids) or 'NULL'})"


class CompiledQuery(Generic[M]):
    """A query whose SQL is written once, for the small look-ups that the busiest pages repeat.

    The ORM takes about ten times as long to write such a query as the database takes to answer it.
    Only the SQL is kept, so the query must not depend on the date or on who asks. Each keyword
    argument names a selected column, and the values that it may have. Rows come in no set order.
    """

    def __init__(self, query: QuerySet[M, Any]) -> None:
        self._query = query

    def rows(self, **among: Collection[Any]) -> list[tuple[Any, ...]]:
        """The values as the database gives them, which suits numbers and text."""
        return fetch(*self._narrowed(among))

    def exists(self, **among: Collection[Any]) -> bool:
        sql, params = self._narrowed(among)
        return bool(fetch(f"{sql} LIMIT 1", params))

    def instances(self, **among: Collection[Any]) -> list[M]:
        return list(self._query.raw(*self._narrowed(among)))

    @cached_property
    def _compiled(self) -> tuple[str, tuple[Any, ...]]:
        return self._query.all().query.sql_with_params()

    def _narrowed(self, among: dict[str, Collection[Any]]) -> tuple[str, list[Any]]:
        sql, params = self._compiled
        tests = [
            f'compiled."{column}" IN ({", ".join(["%s"] * len(values))})' if values else "FALSE"
            for column, values in among.items()
        ]
        return (
            f"SELECT * FROM ({sql}) AS compiled WHERE {' AND '.join(tests) or 'TRUE'}",
            [*params, *(value for values in among.values() for value in values)],
        )
