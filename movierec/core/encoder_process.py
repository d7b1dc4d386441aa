"""The sentence encoder in a child process, which ends when nobody is asking.

A loaded encoder holds 100 MiB, and only a process that ends gives all of it back.
"""

import contextlib
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movierec.core.encoder import FILES, Encoder

IDLE_SECONDS = 45.0


class EncoderProcess:
    """Has the methods of `Encoder`. Threads take turns."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._turn = threading.RLock()
        self._child: subprocess.Popen[bytes] | None = None
        self._timer = threading.Timer(IDLE_SECONDS, self.stop)

    def __call__(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        vectors: NDArray[np.float32] = self._call("__call__", sentences)
        return vectors

    def knows(self, word: str) -> bool:
        return bool(self._call("knows", word))

    def wake(self) -> None:
        """Raises whatever stops the encoder from loading."""
        with self._turn:
            self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.stop)
            self._timer.daemon = True
            self._timer.start()
            if self._child and self._child.poll() is None:
                return
            self.stop()
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the parent, whose end closes the pipe.
            )
            try:
                for name in FILES:
                    self._send(self._read(name))
                self._receive()
            except Exception:
                self.stop()
                raise

    def stop(self) -> None:
        with self._turn:
            child, self._child = self._child, None
            if child:
                with contextlib.suppress(BrokenPipeError), child:
                    child.kill()

    def _call(self, method: str, argument: object) -> Any:
        with self._turn:
            self.wake()
            self._send((method, argument))
            return self._receive()

    def _send(self, message: object) -> None:
        assert self._child and self._child.stdin
        pickle.dump(message, self._child.stdin)
        self._child.stdin.flush()

    def _receive(self) -> Any:
        assert self._child and self._child.stdout
        if isinstance(reply := pickle.load(self._child.stdout), RuntimeError):
            raise reply
        return reply


def _serve() -> None:
    def reply(message: object) -> None:
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.flush()

    try:
        encoder = Encoder({name: pickle.load(sys.stdin.buffer) for name in FILES}.pop)
        reply(None)
        while True:
            method, argument = pickle.load(sys.stdin.buffer)
            reply(getattr(encoder, method)(argument))
    except EOFError:
        pass
    except Exception as error:  # ONNX Runtime's errors can't be pickled.
        reply(RuntimeError(str(error)))


if __name__ == "__main__":
    _serve()
