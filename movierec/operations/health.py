"""Whether the site can serve."""

import logging

from django.db import Error, connection
from django.http import JsonResponse

logger = logging.getLogger(__name__)


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error as error:
        logger.warning("Could not reach the database: %s", str(error).strip())
        return False
    return True


def healthz() -> JsonResponse:
    """Pages need only the database, so a load balancer should keep using a site without Redis."""
    ready = database_answers()
    return JsonResponse(
        {"status": "ok" if ready else "no database"},
        status=200 if ready else 503,
        headers={"Cache-Control": "no-store"},
    )
