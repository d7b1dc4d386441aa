"""Spread work over the cores. NumPy and SciPy release the GIL while they compute."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 8

# BLAS's thread count belongs to the whole process, so one caller at a time may change it.
_cores = Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """As many as BLAS may use, so that OMP_NUM_THREADS limits both."""
    return min([MOST_THREADS, *(library["num_threads"] for library in _blas().info())])


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) < 2 or not _cores.acquire(blocking=False):
        return [work(item) for item in items]
    try:
        with ThreadPoolExecutor(thread_count()) as pool, _blas().limit(limits=1):
            return list(pool.map(work, items))
    finally:
        _cores.release()
