"""Whether the site can serve."""

import logging

from django.db import Error, connection
from django.http import JsonResponse

from movierec.core.disk import disk_is_full

logger = logging.getLogger(__name__)


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error as error:
        logger.warning("Could not reach the database: %s", str(error).strip())
        return False
    return True


def outage() -> str | None:
    """What keeps the site from working, if anything does. Pages work without Redis."""
    if disk_is_full():
        return "disk full"
    return None if database_answers() else "no database"


def healthz() -> JsonResponse:
    cause = outage()
    return JsonResponse(
        {"status": cause or "ok"},
        status=503 if cause else 200,
        headers={"Cache-Control": "no-store"},
    )
