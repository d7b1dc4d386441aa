"""Asking an outside service politely: at a set pace, and never while it has said to wait."""

import time
from collections.abc import Callable
from datetime import timedelta
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any, TypeVar

from django.utils import timezone
from django.utils.translation import gettext_noop

from movierec.core.jobs.services import JobFailed
from movierec.enrichment.models import Service

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

TIMEOUT = 65.0  # Wikidata gives a query up after 60 s.
RETRY_PAUSES = [2.0, 8.0]
USUAL_REST = 10.0  # after a 429 that doesn't say how long
LONGEST_WAIT = 20.0  # Past this the job stops, so as not to hold a worker.
LONGEST_REST = 24 * 3600.0


class Client:
    def __init__(self, service: Service, http: "httpx.Client", interval: float) -> None:
        self.row = Service.objects.filter(name=service.name)
        self.http = http
        self.interval = interval
        self.asked_at = 0.0

    def ask(self, method: str, url: str, read: Callable[[Any], T], **options: Any) -> T | None:
        """What `read` makes of the JSON reply, or None for a 404.

        A time-out, a server's error, and a reply that is cut short or that `read` can't make
        sense of are tried again.
        """
        import httpx

        for pause in [0.0, *RETRY_PAUSES]:
            self._wait(pause)
            try:
                response = self.http.request(method, url, timeout=TIMEOUT, **options)
                if response.status_code == 404:
                    return None
                if response.status_code in (401, 403):
                    raise JobFailed(
                        gettext_noop("The service refused us. Check what you entered for it.")
                    )
                if response.status_code == 429 or (
                    response.is_error and "Retry-After" in response.headers
                ):
                    rest = _seconds(response.headers.get("Retry-After", ""))
                    self.row.update(resting_until=timezone.now() + timedelta(seconds=rest))
                return read(response.raise_for_status().json())
            except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError):
                continue
        raise JobFailed(
            gettext_noop("The service isn’t answering. Nothing fetched so far is lost.")
        )

    def _wait(self, pause: float) -> None:
        rest = (self._service().resting_until - timezone.now()).total_seconds()
        if rest > LONGEST_WAIT:
            raise JobFailed(
                gettext_noop("The service asked us to wait. Nothing fetched so far is lost.")
            )
        time.sleep(max(pause, rest, self.asked_at + self.interval - time.monotonic()))
        self._service()
        self.asked_at = time.monotonic()

    def _service(self) -> Service:
        if service := self.row.filter(on=True).first():
            return service
        raise JobFailed(gettext_noop("The service was turned off."))


def _seconds(retry_after: str) -> float:
    """The header holds either seconds or a date."""
    try:
        if retry_after.isdecimal():
            seconds = float(retry_after)
        else:
            seconds = (parsedate_to_datetime(retry_after) - timezone.now()).total_seconds()
    except (TypeError, ValueError):
        return USUAL_REST
    return min(max(seconds, 0), LONGEST_REST)
