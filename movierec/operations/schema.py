"""Keeping the database's tables up to date, so that nobody has to run `migrate`."""

import contextlib
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection

ADVISORY_LOCK = 0x6D6F7669
OLDEST_SQLITE = (3, 35)  # It brought RETURNING.


def check_sqlite_version() -> None:
    in_use = connection.vendor == "sqlite" or not settings.REDIS_URL
    if in_use and sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise OperationalError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and movierec needs 3.35 or later."
            " Use a newer Python or the Docker image, or set DATABASE_URL and REDIS_URL."
        )


def ensure_current() -> None:
    """Apply any pending migration. When there is none, this costs one query."""
    if _shipped_migrations() <= applied_migrations():
        return
    with _one_at_a_time():
        if _shipped_migrations() - applied_migrations():
            print("Preparing the database", file=sys.stderr, flush=True)
            call_command("migrate", verbosity=0)


def applied_migrations() -> set[tuple[str, str]]:
    with connection.cursor() as cursor:
        try:
            cursor.execute("SELECT app, name FROM django_migrations")
        except DatabaseError:
            return set()
        return set(cursor.fetchall())


def _shipped_migrations() -> set[tuple[str, str]]:
    # Django's loader would import every one of them.
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path).glob("migrations/[0-9]*.py")
    }


@contextlib.contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        with contextlib.closing(connection):  # which releases the lock
            yield
    else:
        with (settings.HOME / "migrate.lock").open("w") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
