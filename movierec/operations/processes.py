"""Child processes that are restarted when they die, and die with their parent."""

import contextlib
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator

logger = logging.getLogger(__name__)

LONGEST_PAUSE = 30


@contextlib.contextmanager
def supervised(commands: list[list[str]]) -> Iterator[None]:
    """Keep `movierec` commands running. Each must exit when its standard input closes."""
    children = [_Child(command) for command in commands]
    for child in children:
        child.start()
    try:
        yield
    finally:
        for child in children:
            child.stop()


class _Child(threading.Thread):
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
            with process:
                status = process.wait()
            if self.stopping.wait(pause):
                return
            logger.warning("Restarting `%s`, which ended with %s", " ".join(self.command), status)
            lasted = time.monotonic() - started - pause
            pause = 0.5 if lasted > 5 else min(2 * pause, LONGEST_PAUSE)

    def _launch(self) -> subprocess.Popen[bytes] | None:
        with self.lock:
            if self.stopping.is_set():
                return None
            # -P keeps the current folder off the import path, and a group of its own keeps
            # Ctrl-C for the parent to act on.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "movierec", *self.command],
                stdin=subprocess.PIPE,
                process_group=0,
            )
            return self.process

    def stop(self) -> None:
        """No need to wait for a task: each is safe to cut short, and a sweep runs it again."""
        with self.lock:
            self.stopping.set()
            if self.process:
                self.process.kill()
        self.join()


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
