"""The outermost middleware."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase

from movierec.operations.health import database_answers, healthz
from movierec.operations.logs import route
from movierec.operations.metrics import count_request

logger = logging.getLogger("movierec.requests")

UNKNOWN_HOST = (
    "This site doesn't know itself by the name in your address bar.\n\n"
    "If you run it, set MOVIEREC_URL to the address that people use, or add this name to"
    " MOVIEREC_ALLOWED_HOSTS, and start it again.\n"
)


class FrontDoor:
    """Answers health probes, tells an outage from a bug, and counts and logs requests."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A probe comes by IP address and without TLS, so it must pass neither check.
        if request.path in ("/healthz", "/healthz/"):
            return healthz()
        try:
            request.get_host()
        except DisallowedHost:
            return HttpResponseBadRequest(UNKNOWN_HOST, content_type="text/plain")

        started = time.perf_counter()
        response = self.get_response(request)
        seconds = time.perf_counter() - started
        if response.status_code == 500 and not database_answers():
            response.status_code = 503
            response["Retry-After"] = 5
        if not request.path.startswith("/static/"):
            _record(request, response.status_code, seconds)
        return response


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    pattern = route(request)
    count_request(pattern, status, seconds)
    if settings.LOG_REQUESTS:
        fields = {
            "method": request.method,
            "route": pattern,
            "status": status,
            "ms": round(1000 * seconds, 1),
        }
        logger.info("%(method)s %(route)s %(status)s %(ms)s ms", fields, extra=fields)
