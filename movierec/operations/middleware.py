"""The outermost middleware."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    HttpResponseBase,
    JsonResponse,
)
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from movierec.core.disk import disk_is_full
from movierec.operations.health import healthz, outage
from movierec.operations.logs import route
from movierec.operations.metrics import count_request

logger = logging.getLogger("movierec.requests")

UNKNOWN_HOST = (
    "This site doesn't know itself by the name in your address bar.\n\n"
    "If you run it, set MOVIEREC_URL to the address that people use, or add this name to"
    " MOVIEREC_ALLOWED_HOSTS, and start it again.\n"
)


GetResponse = Callable[[HttpRequest], HttpResponseBase]


class HealthMiddleware:
    """Answers health probes, and tells an outage from a bug."""

    def __init__(self, get_response: GetResponse) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A probe comes by IP address and without TLS, so it must meet neither check.
        if request.path_info in ("/healthz", "/healthz/"):
            return healthz()
        try:
            request.get_host()
        except DisallowedHost:
            if not request.path_info.startswith("/hooks/"):
                return HttpResponseBadRequest(UNKNOWN_HOST, content_type="text/plain")
            # A media server may know us by a container's name. Its secret is what lets it in.
            request.META["HTTP_HOST"] = "localhost"

        response = self.get_response(request)
        if response.status_code == 500 and outage():
            if disk_is_full():
                response = _disk_full(request)
            response.status_code = 503
            response["Retry-After"] = 5
        return response


class RequestMetricsMiddleware:
    """Counts and logs requests."""

    def __init__(self, get_response: GetResponse) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = self.get_response(request)
        if not request.path_info.startswith(("/static/", "/healthz")):
            _record(request, response.status_code, time.perf_counter() - started)
        return response


def _disk_full(request: HttpRequest) -> HttpResponseBase:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": _("The server’s disk is full")})
    return HttpResponse(render_to_string("503.html"))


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
