"""The broker for a site without Redis: kombu's SQLAlchemy transport, on a SQLite file."""

import json
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import sqlalchemy as transport
from sqlalchemy import URL, Engine, create_engine, event, text
from sqlalchemy.exc import IntegrityError

NEXT = text(
    "SELECT min(message.id) FROM kombu_message AS message"
    " JOIN kombu_queue AS queue ON queue.id = message.queue_id WHERE queue.name = :queue"
)
TAKE = text("DELETE FROM kombu_message WHERE id = :id RETURNING payload")


class Channel(transport.Channel):
    def _engine_from_config(self) -> Engine:
        file = URL.create("sqlite", database=str(settings.HOME / "broker.sqlite3"))
        engine = create_engine(file, max_overflow=-1)

        @event.listens_for(engine, "connect")
        def tune(connection: Any, _: object) -> None:
            # A message needn't outlive a power cut, so a sender needn't wait for the disk.
            connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")

        return engine

    def _get_or_create(self, queue: str) -> Any:
        try:
            return super()._get_or_create(queue)
        except IntegrityError:  # Another process has just declared it.
            self.session.rollback()
            return super()._get_or_create(queue)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Unlike kombu's, takes no lock while the queue is empty, and keeps no delivered row."""
        with self.session.bind.begin() as database:
            first = database.scalar(NEXT, {"queue": queue})
            payload = first and database.scalar(TAKE, {"id": first})
        if not payload:
            raise Empty
        return json.loads(payload)


class Transport(transport.Transport):
    Channel = Channel
    polling_interval = 0.1
