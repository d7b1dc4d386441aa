"""The broker for a site without Redis: a kombu transport on a SQLite file in the data folder."""

import contextlib
import json
import os
import sqlite3
import weakref
from functools import cached_property
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual

# A message needn't outlive a power cut, so a sender needn't wait for the disk.
SETUP = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, queue TEXT, payload TEXT);
CREATE INDEX IF NOT EXISTS messages_by_queue ON message (queue);
"""


class Channel(virtual.Channel):
    @cached_property
    def database(self) -> sqlite3.Connection:
        # kombu's pools lend a channel to one thread at a time, but not always to the same one.
        database = sqlite3.connect(
            settings.HOME / "broker.sqlite3", isolation_level=None, check_same_thread=False
        )
        database.executescript(SETUP)
        _connected.add(self)
        return database

    def close(self) -> None:
        super().close()
        self.disconnect()

    def disconnect(self) -> None:
        if database := vars(self).pop("database", None):
            database.close()

    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        self._run("INSERT INTO message (queue, payload) VALUES (?, ?)", queue, json.dumps(message))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Looking first means that an empty queue costs no write lock.
        [(first,)] = self._run("SELECT min(id) FROM message WHERE queue = ?", queue)
        taken = first and self._run(
            "DELETE FROM message WHERE id = ? AND queue = ? RETURNING payload", first, queue
        )
        if not taken:
            raise Empty
        return json.loads(taken[0][0])

    def _size(self, queue: str) -> int:
        return self._run("SELECT count(*) FROM message WHERE queue = ?", queue)[0][0]

    def _purge(self, queue: str) -> int:
        return len(self._run("DELETE FROM message WHERE queue = ? RETURNING id", queue))

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self.database.execute(statement, values).fetchall()


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    polling_interval = 0.1
    connection_errors: Any = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
    # Celery then runs its pool as it does on Redis. The pool that it has for other transports
    # hangs for good if an idle process is killed.
    implements = virtual.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        def deliver() -> None:
            with contextlib.suppress(Empty):
                assert self.cycle
                self.cycle.get(self._deliver)
                # The next can be taken once the loop has acknowledged this one.
                loop.call_later(0.001, deliver)

        loop.call_repeatedly(self.polling_interval, deliver)


def _disconnect_all() -> None:
    for channel in _connected:
        channel.disconnect()


_connected: weakref.WeakSet[Channel] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    # SQLite's locks go wrong in a process that inherits an open connection.
    os.register_at_fork(before=_disconnect_all)
