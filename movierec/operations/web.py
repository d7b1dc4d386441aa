"""The web server: Waitress, in one or more processes."""

import contextlib
import errno
import http.client
import os
import shutil
import socket
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import psutil
import waitress
from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.urls import get_resolver

from movierec.operations.processes import Service, exit_on_sigterm, prepare_to_score

# Waitress gives a request a thread only once all of it has arrived, so slow clients hold up nobody.
WAITRESS = {
    # Python runs one at a time, while the others wait for the database.
    "threads": 4,
    "connection_limit": 500,
    "asyncore_use_poll": True,
    "max_request_body_size": 100 * 2**20,
    "recv_bytes": 2**16,
    # A connection is closed after this many seconds of silence.
    "channel_timeout": 60,
    "cleanup_interval": 5,
    # Django's settings decide whether to believe X-Forwarded-For and X-Forwarded-Proto.
    "clear_untrusted_proxy_headers": False,
}
# Every web server on this data folder holds a shared lock on this file.
RUNNING = settings.HOME / "running.lock"
# The addresses that mean "every interface", and where this machine reaches them.
LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        """Fails at once if the address can't be used."""
        self.host = host
        self.family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            # Our own sockets would share the port with another site's, and say nothing.
            with socket.create_server((host, port), family=self.family) as trial:
                self.address, self.port = trial.getsockname()[:2]
        except (OSError, OverflowError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is in use. Stop what is using it, or choose another with --port."
                ) from None
            raise CommandError(f"Can't listen on {host}, port {port}: {error}") from None

    @property
    def origin(self) -> str:
        address = LOOPBACK_OF.get(self.address, self.address)
        return settings.SITE_ORIGIN or f"http://{_in_url(address)}:{self.port}"

    @contextlib.contextmanager
    def listening(self) -> Iterator[list[Service]]:
        """Load the site, open the port, and give the services that will answer on it."""
        # prometheus_client reads this as it is imported.
        counts = settings.HOME / "metrics" / f"{socket.gethostname()}-{self.port}"
        shutil.rmtree(counts, ignore_errors=True)
        counts.mkdir(parents=True)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counts)
        _load_site()

        hosts = [_in_url(self.host), _in_url(self.address)]
        if self.address not in LOOPBACK_OF.values():
            hosts += _names_of_this_machine()
        with RUNNING.open("a") as running:
            locks.lock(running, locks.LOCK_SH)
            yield [Service("web", partial(_serve, each, hosts)) for each in self._sockets()]

    def _sockets(self) -> list[socket.socket]:
        """One for each process. Linux deals connections out evenly among sockets on one port.

        All are open before any process starts. Otherwise the first to be ready would take every
        connection, and keep them for as long as the clients do.
        """
        listen = partial(
            socket.create_server,
            (self.address, self.port),
            family=self.family,
            dualstack_ipv6=self.address == "::",
        )
        if sys.platform == "linux":
            return [listen(reuse_port=True) for _ in range(settings.WEB_WORKERS)]
        return [listen()] * settings.WEB_WORKERS


def is_running() -> bool:
    with RUNNING.open("a") as file:
        return not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)


def health_status(address: str, port: int) -> int | None:
    """The status that /healthz answers with, or None if there is no answer."""
    with contextlib.closing(http.client.HTTPConnection(address, port, timeout=10)) as probe:
        try:
            probe.request("GET", "/healthz")
            return probe.getresponse().status
        except (OSError, http.client.HTTPException):
            return None


def _load_site() -> Any:
    """The WSGI application, with the views that the first visitor would otherwise wait for."""
    from movierec.wsgi import application

    _ = get_resolver().reverse_dict
    return application


def _serve(listener: socket.socket, hosts: list[str]) -> None:
    settings.ALLOWED_HOSTS += hosts
    application = _load_site()
    prepare_to_score()

    def answer(environ: dict[str, Any], start_response: Any) -> Any:
        response = application(environ, start_response)
        if environ["REQUEST_METHOD"] == "HEAD":  # Django and Waitress each leave this to the other.
            response.close()
            return []
        return response

    exit_on_sigterm()
    waitress.create_server(answer, sockets=[listener], **WAITRESS).run()


def _names_of_this_machine() -> list[str]:
    name = socket.gethostname().lower()
    addresses = [
        _in_url(address.address.partition("%")[0])
        for interface in psutil.net_if_addrs().values()
        for address in interface
        if address.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [name, f"{name.partition('.')[0]}.local", *addresses]


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
