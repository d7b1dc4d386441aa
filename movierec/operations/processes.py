"""The site's processes. They are restarted when they die, and end with their parent."""

import contextlib
import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from typing import Any

import django
import psutil
from django.db import Error, connection
from setproctitle import setproctitle
from threadpoolctl import threadpool_limits

from movierec.operations import heap

logger = logging.getLogger(__name__)

# Forked processes share the memory of all that their parent has imported. Only on Linux is it
# safe to fork without starting a new program.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
LONGEST_PAUSE = 30
SECONDS_TO_STOP = 3


@dataclass
class Service:
    """A function that runs for ever, in a process that `ps` shows as `movierec NAME`."""

    name: str
    run: Callable[[], object]


class Child:
    """Keeps one service running. The pause before a restart grows while it keeps failing."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.pause = 0.0
        self.start()

    def start(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.process: BaseProcess = context.Process(target=_run, args=[self.service])
        self.process.start()
        self.started_at = time.monotonic()

    def restart_if_ended(self) -> None:
        lasted = time.monotonic() - self.started_at
        if self.process.is_alive() or lasted < self.pause:
            return
        logger.warning(
            "Restarting `%s`, which ended with %s", self.service.name, self.process.exitcode
        )
        self.pause = 1 if lasted > self.pause + 5 else min(2 * self.pause + 1, LONGEST_PAUSE)
        self.start()


def supervise(services: list[Service], when_started: Callable[[], None] = lambda: None) -> None:
    """Run each service in a process of its own, until Ctrl-C or SIGTERM."""
    _load_shared_code()
    exit_on_sigterm()
    children = []
    try:
        for service in services:
            children.append(Child(service))
        when_started()
        while True:
            time.sleep(0.5)
            for child in children:
                child.restart_if_ended()
    except KeyboardInterrupt:
        pass
    finally:
        _stop([child.process for child in children])


def exit_on_sigterm(status: int = 0) -> None:
    """End by an exception, so that clean-up runs. A container's first process needs this too."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(status))


def prepare_to_score() -> None:
    """For a process that scores a few members at a time, while one of them may be waiting."""
    from filtering.services import load_live_model

    with contextlib.suppress(Error), contextlib.closing(connection):
        load_live_model()
    # The variables are for a BLAS that has yet to be loaded.
    for variable in ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]:
        os.environ.setdefault(variable, "1")
    threadpool_limits(1)


def _load_shared_code() -> None:
    """Import once what most children need. No connection may be open when they are forked."""
    import scipy.sparse  # noqa: F401

    from movierec.celery import app

    os.environ["CELERY_SKIP_CHECKS"] = "1"
    app.loader.import_default_modules()
    _ = app.amqp.router, app.backend
    connection.close()
    # The collector writes to each object that it visits, which would give each child its own copy.
    gc.collect()
    gc.freeze()


def _run(service: Service) -> None:
    setproctitle(f"movierec {service.name}")
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(os, "setpgrp"):
        os.setpgrp()  # Ctrl-C is for the parent to act on. It would cancel a running job.
    heap.keep_small()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if START_METHOD == "spawn":
        django.setup()
        _load_shared_code()
    try:
        service.run()
    except Exception:
        logger.exception("`%s` stopped after an error", service.name)
        sys.exit(1)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _kill([*psutil.Process().children(recursive=True), psutil.Process()])


def _stop(processes: list[BaseProcess]) -> None:
    """Requests may finish. A task is cut short, which is safe, and is run again."""
    descendants = psutil.Process().children(recursive=True)
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + SECONDS_TO_STOP
    for process in processes:
        process.join(deadline - time.monotonic())
    _kill(descendants)


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
