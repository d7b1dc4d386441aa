"""Caches that all web processes share. They hold counts for rate limits, and nothing precious."""

import contextlib
import logging
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from django.core.files import locks

from movierec.core.jobs.broker import REDIS_TIMEOUTS, Outage

logger = logging.getLogger(__name__)


class CountingFileCache(FileBasedCache):
    """Django's file cache, made fit for counting from several processes."""

    def add(self, *args: Any, **kwargs: Any) -> bool:
        with self._locked():
            return super().add(*args, **kwargs)

    def incr(self, *args: Any, **kwargs: Any) -> int:
        with self._locked():
            return super().incr(*args, **kwargs)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        with Path(f"{self._dir}.lock").open("a") as file:  # type: ignore[attr-defined]
            locks.lock(file, locks.LOCK_EX)
            yield

    def _cull(self) -> None:
        """Django's lists the folder at every write, and drops live entries from a full one."""
        if random.random() < 0.001:
            for name in self._list_cache_files():  # type: ignore[attr-defined]
                try:
                    with Path(name).open("rb") as file:
                        self._is_expired(file)  # type: ignore[attr-defined]  # deletes it if so
                except FileNotFoundError:
                    continue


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
