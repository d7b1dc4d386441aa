"""Child processes that are restarted when they die, and die with their parent."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping

import psutil

logger = logging.getLogger(__name__)

LONGEST_PAUSE = 30
PARENT = "MOVIEREC_PARENT_PROCESS"


def launch(
    command: list[str], environment: Mapping[str, str] = os.environ, stdout: int | None = None
) -> subprocess.Popen[bytes]:
    """Start a `movierec` command. One that calls `exit_with_parent` ends with this process."""
    # -P keeps the current folder off the import path, and a process group of its own keeps
    # Ctrl-C for the parent to act on.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "movierec", *command],
        env={**environment, PARENT: str(os.getpid())},
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        process_group=0,
    )


@contextlib.contextmanager
def supervised(command: list[str]) -> Iterator[None]:
    """Keep a `movierec` command running."""
    supervisor = Supervisor(command)
    supervisor.start()
    try:
        yield
    finally:
        supervisor.stop()


class Supervisor(threading.Thread):
    def __init__(self, command: list[str]) -> None:
        super().__init__(daemon=True)
        self.command = command
        self.stopping = threading.Event()
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None

    def run(self) -> None:
        pause = 0.5
        while process := self._launch():
            started = time.monotonic()
            status = process.wait()
            if self.stopping.wait(pause):
                return
            logger.warning("Restarting `%s`, which ended with %s", " ".join(self.command), status)
            lasted = time.monotonic() - started - pause
            pause = 0.5 if lasted > 5 else min(2 * pause, LONGEST_PAUSE)

    def _launch(self) -> subprocess.Popen[bytes] | None:
        with self.lock:
            self.process = None if self.stopping.is_set() else launch(self.command)
            return self.process

    def stop(self) -> None:
        """There is no need to wait for a task. Each is safe to cut short, and is run again."""
        with self.lock:
            self.stopping.set()
            if self.process:
                self.process.kill()
        self.join()


def exit_with_parent() -> None:
    """If `launch` started this process, end it when its parent ends, even by SIGKILL.

    This polls. On Windows, a thread that waits on standard input makes NumPy's import hang.
    """

    def wait() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            parent = psutil.Process(int(pid))
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)

    if pid := os.environ.pop(PARENT, ""):
        exit_after(wait)


def exit_on_sigterm(status: int = 0) -> None:
    """End by an exception, so that clean-up runs. A container's first process needs this too."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(status))


def exit_after(wait: Callable[[], object]) -> None:
    """End this process as soon as `wait`, called on a thread, returns or fails."""

    def watch() -> None:
        try:
            wait()
        except Exception:
            logger.exception("Stopping after an error")
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def compute_on_one_thread() -> None:
    """For processes that score a few members at a time. Call it before NumPy is imported."""
    for variable in ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]:
        os.environ.setdefault(variable, "1")
