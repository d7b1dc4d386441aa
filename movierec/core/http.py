"""Requests to outside services: paced, retried, and with failures that say what happened."""

import io
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, Self, TypeVar

import httpx
from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from movierec.core.jobs.services import JobFailed

T = TypeVar("T")

TIMEOUT = 65.0  # Wikidata gives up on a query after 60 s.
CONNECT_TIMEOUT = 10.0
RETRY_PAUSES = [2.0, 8.0]
MOST_REDIRECTS = 5
USUAL_WAIT = 10.0  # after a 429 that doesn't say how long to wait
LONGEST_WAIT = 65.0  # A longer wait ends the job, so that it doesn't hold a worker.
LONGEST_RETRY_AFTER = 24 * 3600.0

# Reading the root certificates can take longer than a request, and a job may make thousands.
_tls = cache(httpx.create_ssl_context)


class ServiceError(JobFailed):
    """The service refused, or gave no usable answer. `status` is that of its last reply."""

    def __init__(self, message: str, status: int | None = None, *, timed_out: bool = False) -> None:
        super().__init__(message)
        self.status, self.timed_out = status, timed_out or status == 504


class RateLimited(JobFailed):
    """The service asked for a longer pause than a job may wait."""

    def __init__(self) -> None:
        super().__init__(_("The service asked us to wait. Nothing fetched so far is lost."))


class Client:
    """A JSON client for background jobs. Use it in a `with` block.

    Redirects are followed only on request, because the headers go along and may hold a secret.
    `before_request` may raise to stop the work, and `on_pause` hears of each pause, in seconds,
    that the service asks for. An empty reply is read as None.
    """

    def __init__(
        self,
        *,
        headers: Mapping[str, str],
        follow_redirects: bool = False,
        before_request: Callable[[str], None] = lambda url: None,
        on_pause: Callable[[str, float], None] = lambda url, seconds: None,
    ) -> None:
        self.http = httpx.Client(headers=headers, timeout=_timeout(), verify=_tls())
        self.follow_redirects = follow_redirects
        self.before_request = before_request
        self.on_pause = on_pause
        self.request_count = 0
        self.sent_at = float("-inf")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.http.close()

    def request(
        self,
        method: str,
        url: str,
        read: Callable[[Any], T],
        interval: float = 0,
        *,
        retry: bool = True,
        **options: Any,
    ) -> T:
        """What `read` makes of the JSON reply, asked `interval` seconds after the last request.

        A time-out, a server's error, and a reply that `read` can't use are tried again, unless
        `retry` is off.
        """
        wait = 0.0
        for pause in [0.0, *RETRY_PAUSES] if retry else [0.0]:
            time.sleep(max(pause, wait, self.sent_at + interval - time.monotonic()))
            try:
                response = self._send(method, url, options)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                failure = _unreachable(url, error)
                continue
            if wait := _retry_after(response):
                self.on_pause(url, wait)
            if wait > LONGEST_WAIT:
                raise RateLimited
            if not response.is_success:
                failure = _refusal(response)
                if response.is_server_error or response.status_code == 429:
                    continue
                raise failure
            try:
                return read(response.json() if response.content else None)
            except (ValueError, LookupError, TypeError, AttributeError):
                message = _("%(host)s sent a reply that can’t be read.")
                failure = ServiceError(message % {"host": response.url.host}, response.status_code)
        raise RateLimited() if failure.status == 429 else failure

    def _send(self, method: str, url: str, options: Mapping[str, Any]) -> httpx.Response:
        # httpx would turn a redirected POST into a GET without its body.
        for _hop in range(MOST_REDIRECTS + 1):
            self.before_request(url)
            self.sent_at = time.monotonic()
            self.request_count += 1
            response = self.http.request(method, url, **options)
            if not (self.follow_redirects and response.next_request):
                break
            url = str(response.next_request.url)
        return response


class Download(io.RawIOBase):
    """The body of a reply as a file, read as it arrives. `size` is 0 if the server doesn't say."""

    def __init__(self, response: httpx.Response) -> None:
        self.size = int(response.headers.get("Content-Length") or 0)
        self.chunks = response.iter_raw(2**18)
        self.unread = b""
        self.position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.unread = self.unread or next(self.chunks, b"")
        part, self.unread = self.unread[: len(buffer)], self.unread[len(buffer) :]
        buffer[: len(part)] = part
        self.position += len(part)
        return len(part)


@contextmanager
def download(url: str, agent: str = "movierec") -> Iterator[Download]:
    """Open a public file. Raises ServiceError, also if the connection breaks halfway."""
    headers = {"Accept-Encoding": "identity", "User-Agent": agent}
    try:
        with httpx.stream(
            "GET", url, headers=headers, timeout=_timeout(), verify=_tls(), follow_redirects=True
        ) as response:
            if not response.is_success:
                response.read()
                raise _refusal(response)
            yield Download(response)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _unreachable(url, error) from None


def fetch(url: str, largest: int, agent: str = "movierec") -> bytes:
    """A small public file. Of a larger one it gives `largest` bytes and one more."""
    with download(url, agent) as body:
        return io.BufferedReader(body).read(largest + 1)


def _timeout() -> httpx.Timeout:
    return httpx.Timeout(TIMEOUT, connect=CONNECT_TIMEOUT)


def _unreachable(url: str, error: Exception) -> ServiceError:
    host = url.partition("://")[2].partition("/")[0].rpartition("@")[2]
    reason = str(error) or type(error).__name__
    message = _("%(host)s isn’t answering (%(reason)s).") % {"host": host, "reason": reason}
    return ServiceError(message, timed_out=isinstance(error, httpx.ReadTimeout))


def _refusal(response: httpx.Response) -> ServiceError:
    """Quotes the start of the reply, which is where services give their reason."""
    reason = " ".join(strip_tags(response.text[:2000]).replace("\0", "").split())
    details = {
        "host": response.url.host,
        "status": response.status_code,
        "reason": Truncator(reason or response.reason_phrase).chars(160),
    }
    message = _("%(host)s answered with HTTP %(status)s: “%(reason)s”.")
    return ServiceError(message % details, response.status_code)


def _retry_after(response: httpx.Response) -> float:
    """How many seconds the service asks us to wait. Its header holds seconds or a date."""
    if not response.is_error:
        return 0
    header = response.headers.get("Retry-After", "")
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            seconds = (parsedate_to_datetime(header) - timezone.now()).total_seconds()
    except (TypeError, ValueError):
        return USUAL_WAIT if response.status_code == 429 else 0
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)
