"""Keeping the database's tables up to date, so that nobody has to run `migrate`."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import DatabaseError, connection

ADVISORY_LOCK = 0x6D6F7669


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
