from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def turn_off_jit(connection: Any, **kwargs: Any) -> None:
    """PostgreSQL compiles a query that it expects to be costly, which can take ten times as long
    as running it. This is a statement because PgBouncer refuses the start-up option."""
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute("SET jit = off")


class OperationsConfig(AppConfig):
    name = "movierec.operations"

    def ready(self) -> None:
        connection_created.connect(turn_off_jit)
