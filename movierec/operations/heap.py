"""Giving freed memory back to the system. Left alone, glibc keeps what the largest request took."""

import ctypes
import platform
import threading
import time

M_ARENA_MAX = -8  # from glibc's malloc.h
TRIM_SECONDS = 20


def keep_small() -> None:
    """Call it before any thread starts, since each would get a heap of its own."""
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(M_ARENA_MAX, 1)  # Only the main heap can be trimmed to its top.

    def trim() -> None:
        while True:
            time.sleep(TRIM_SECONDS)
            libc.malloc_trim(0)

    threading.Thread(target=trim, daemon=True).start()
