"""Reading and refilling every table in bulk, the same way on SQLite and PostgreSQL."""

import base64
import contextlib
import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from movierec.core import bulk

BATCH = 2000

# JSON and both databases hold these as they are.
PLAIN = (models.IntegerField, models.FloatField, models.BooleanField, models.CharField)


def all_models(registry: Apps = apps) -> dict[str, type[models.Model]]:
    return {
        model._meta.label_lower: model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def field_names(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.local_concrete_fields if not field.generated]


@contextlib.contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see the database as it was at the first of them, and block no writer."""
    connection.ensure_connection()
    with contextlib.closing(connection):
        if connection.vendor == "sqlite":
            # Our transactions begin by taking the write lock. This lasts until the close.
            connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def read(model: type[models.Model]) -> Iterator[list[Any]]:
    rows = model._base_manager.order_by().values_list(*field_names(model)).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        yield batch


def as_json(rows: list[Any]) -> str:
    """In the forms that each field's `to_python` reads back."""

    def as_text(value: object) -> str:
        binary = isinstance(value, bytes | memoryview)
        return base64.b64encode(value).decode() if binary else str(value)  # type: ignore[arg-type]

    return json.dumps(rows, default=as_text, separators=(",", ":"))


@contextlib.contextmanager
def refilling(migrations: set[tuple[str, str]]) -> Iterator[dict[str, type[models.Model]]]:
    """Start again from empty tables as these migrations made them, and give their models.

    Fill them in any order; the later migrations then follow. Use it inside `all_or_nothing`.
    """
    ours = {model._meta.db_table for model in all_models().values()} | {"django_migrations"}
    with connection.schema_editor() as editor:
        for table in ours.intersection(connection.introspection.table_names()):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    then = all_models(_migrate(only=migrations))
    # A migration may have added rows of its own.
    names = [model._meta.db_table for model in then.values()]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))

    yield then

    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(then.values())):
            cursor.execute(statement)
        _migrate()
        call_command("migrate", verbosity=0)  # for the permissions of any new model
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")


def _migrate(only: set[tuple[str, str]] | None = None) -> Apps:
    """Apply pending migrations inside one transaction, and give the models that result."""

    def settle(action: str, *_: object) -> None:
        # PostgreSQL won't alter a table while checks of its keys are put off until the commit.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [
        (step, back) for step, back in pending if not only or (step.app_label, step.name) in only
    ]
    return executor.migrate([], plan).apps


@contextlib.contextmanager
def all_or_nothing() -> Iterator[None]:
    """A transaction that may change the schema, which SQLite allows only without key checks."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def write(model: type[models.Model], names: list[str], rows: list[list[Any]]) -> None:
    """Insert rows from JSON as they are. The ORM would stamp `auto_now` fields, and is slower."""
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    for column, field in enumerate(fields):
        if not isinstance(field.target_field if field.is_relation else field, PLAIN):
            for row in rows:
                if row[column] is not None:
                    row[column] = _for_insert(field, field.to_python(row[column]))
    bulk.insert(model, [field.column for field in fields], rows)


def _for_insert(field: Any, value: Any) -> Any:
    if isinstance(field, models.JSONField):
        return json.dumps(value)
    if isinstance(field, models.BinaryField):
        return f"\\x{value.hex()}" if connection.vendor == "postgresql" else value
    return field.get_db_prep_save(value, connection)
