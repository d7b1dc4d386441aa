"""Caches that all web processes share. They hold counts for rate limits, and nothing precious."""

import contextlib
import logging
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from django.core.files import locks

from movierec.core.jobs.broker import REDIS_TIMEOUTS, Outage

logger = logging.getLogger(__name__)

LONGEST_PERIOD = 3600  # of any rate limit, in seconds


class CountingFileCache(FileBasedCache):
    """Django's file cache, made fit for counting from several processes."""

    def __init__(self, folder: str, params: dict[str, Any]) -> None:
        # A full cache would drop live counts, and `incr` keeps a count for the default time.
        options = {"OPTIONS": {"MAX_ENTRIES": sys.maxsize}, "TIMEOUT": LONGEST_PERIOD}
        super().__init__(folder, {**params, **options})
        self.folder = Path(folder)

    def add(self, *args: Any, **kwargs: Any) -> bool:
        with self._locked():
            if random.random() < 0.01:
                self._delete_old_files()
            return super().add(*args, **kwargs)

    def incr(self, *args: Any, **kwargs: Any) -> int:
        with self._locked():
            return super().incr(*args, **kwargs)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        with self.folder.with_suffix(".lock").open("a") as file:
            locks.lock(file, locks.LOCK_EX)
            yield

    def _delete_old_files(self) -> None:
        """Django deletes an expired entry only when it is asked for."""
        for file in self.folder.glob("*"):
            with contextlib.suppress(FileNotFoundError):
                if file.stat().st_mtime < time.time() - LONGEST_PERIOD:
                    file.unlink()


outage = Outage()
fallback = LocMemCache("while Redis is away", {"OPTIONS": {"MAX_ENTRIES": 50_000}})


def _or_locally(method: str) -> Callable[..., Any]:
    def call(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        from redis import RedisError

        if not outage.ongoing:
            try:
                return getattr(RedisCache, method)(self, *args, **kwargs)
            except RedisError as error:
                outage.begin()
                logger.warning("Could not reach the cache: %s", error)
        return getattr(fallback, method)(*args, **kwargs)

    return call


class FallbackRedisCache(RedisCache):
    """While Redis is away, each process keeps its own counts, so the limits still hold."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, {"OPTIONS": REDIS_TIMEOUTS, "KEY_PREFIX": "cache", **params})

    add = _or_locally("add")
    get = _or_locally("get")
    set = _or_locally("set")
    touch = _or_locally("touch")
    delete = _or_locally("delete")
    has_key = _or_locally("has_key")
    incr = _or_locally("incr")
    get_many = _or_locally("get_many")
    set_many = _or_locally("set_many")
    delete_many = _or_locally("delete_many")
