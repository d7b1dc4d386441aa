"""The web server."""

import contextlib
import copy
import errno
import gc
import http.client
import multiprocessing
import os
import shutil
import signal
import socket
import threading
import time
from collections.abc import Callable
from typing import Any

import psutil
from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.db import Error, connection
from django.urls import get_resolver
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from movierec.core.jobs.broker import queue_lengths
from movierec.operations.gateway import Gateway
from movierec.operations.processes import compute_on_one_thread, exit_after

# The threads of each worker. Python runs one at a time, while the others wait for the database.
THREADS = min(5, 2 * multiprocessing.cpu_count() + 1)
# Every web server on this data folder holds a shared lock on this file.
RUNNING = settings.HOME / "running.lock"
EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        """Fails at once if the address can't be used."""
        self.port = port
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            # Granian would share the port with another Granian, and say nothing.
            with socket.create_server((host, port), family=family) as trial:
                self.address, self.port = trial.getsockname()[:2]
        except (OSError, OverflowError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is in use. Stop what is using it, or choose another with --port."
                ) from None
            raise CommandError(f"Can't listen on {host}, port {port}: {error}") from None
        self.host = host
        self.local_address = EVERY_ADDRESS.get(self.address, self.address)

    @property
    def url(self) -> str:
        return settings.SITE_URL or f"http://{_in_url(self.local_address)}:{self.port}"

    def run(self, when_ready: Callable[[], None]) -> None:
        """Serve until SIGINT or SIGTERM."""
        self._set_worker_environment()
        server = Granian(
            "movierec.wsgi",
            address=self.address,
            port=self.port,
            interface=Interfaces.ASGINL,
            websockets=False,
            workers=settings.WEB_WORKERS,
            respawn_failed_workers=True,
            respawn_interval=0,
            workers_kill_timeout=3,
            log_level=LogLevels.warning,
            log_dictconfig=copy.deepcopy(settings.LOGGING),
        )
        if hasattr(signal, "SIGHUP"):
            # Granian would reload, and so outlive the terminal that it was started in.
            usual = signal.getsignal(signal.SIGHUP)
            server.on_startup(lambda: signal.signal(signal.SIGHUP, usual))
        threading.Thread(target=self._await_health, args=[when_ready], daemon=True).start()
        with RUNNING.open("a") as running:
            locks.lock(running, locks.LOCK_SH)
            server.serve(target_loader=_load_site, wrap_loader=False)

    def _set_worker_environment(self) -> None:
        """The workers read their settings afresh, from the environment."""
        hosts = [*settings.ALLOWED_HOSTS, _in_url(self.host), _in_url(self.address)]
        if self.address not in EVERY_ADDRESS.values():
            hosts += _names_of_this_machine()
        os.environ["MOVIEREC_ALLOWED_HOSTS"] = ",".join(hosts)
        if not settings.DEBUG:
            os.environ["MOVIEREC_STATIC_COLLECTED"] = "true"
        # glibc would give each thread a heap of its own, and each would keep its largest size.
        os.environ.setdefault("MALLOC_ARENA_MAX", "1")
        counts = settings.HOME / "metrics" / f"{socket.gethostname()}-{self.port}"
        shutil.rmtree(counts, ignore_errors=True)
        counts.mkdir(parents=True)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counts)

    def _await_health(self, then: Callable[[], None]) -> None:
        while not health_status(self.local_address, self.port):
            time.sleep(0.1)
        then()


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
    """Runs in each web worker, before it takes requests."""
    # Ctrl-C during the imports is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        exit_after(parent.join)
    compute_on_one_thread()
    gc.disable()
    from movierec.wsgi import application

    _warm_up()
    gc.freeze()
    gc.enable()
    return Gateway(application, THREADS)


def _warm_up() -> None:
    """Load what the first visitor, and the first rating, would otherwise wait for."""
    from filtering.services import load_live_model
    from movierec.celery import app

    _ = get_resolver().reverse_dict, app.amqp.router, app.backend
    queue_lengths()
    with contextlib.suppress(Error), contextlib.closing(connection):
        load_live_model()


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
