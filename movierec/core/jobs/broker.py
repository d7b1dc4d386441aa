"""Waking workers."""

import logging
import time
from typing import Any

from django.conf import settings
from django.db import transaction

logger = logging.getLogger(__name__)

QUEUES = ["training", "lists", "jobs"]

# For whatever talks to Redis while a member waits.
REDIS_TIMEOUTS = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}


class Outage:
    """Remembers for a moment that a service failed, so that not every request waits for it."""

    SECONDS = 2

    def __init__(self) -> None:
        self.until = 0.0

    @property
    def ongoing(self) -> bool:
        return time.monotonic() < self.until

    def begin(self) -> None:
        self.until = time.monotonic() + self.SECONDS


outage = Outage()


def enqueue(task: str, *args: object, queue: str = "lists") -> None:
    """Send a task once the transaction commits.

    A broker that is down costs only a delay: the work is recorded in the database, where a
    sweep finds it.
    """

    def send() -> None:
        from kombu.pools import producers

        from movierec.celery import app

        if outage.ongoing:
            return
        try:
            with producers[connect()].acquire(block=True) as producer:
                app.send_task(
                    task, args, queue=queue, producer=producer, retry=False, ignore_result=True
                )
        except Exception as error:
            outage.begin()
            logger.warning("Could not queue %s: %s", task, error)

    transaction.on_commit(send)


def queue_lengths() -> dict[str, int] | None:
    """How many tasks wait in each queue, or None if the broker can't be reached."""
    try:
        with connect() as broker:
            # Only a passive declaration would be an error for a queue that Redis sees as empty.
            declare = broker.default_channel.queue_declare
            return {queue: declare(queue).message_count for queue in QUEUES}
    except Exception as error:
        logger.warning("Could not reach the broker: %s", error)
        return None


def connect() -> Any:
    """A kombu connection that fails at once, where a worker's would keep trying."""
    from movierec.celery import app

    timeouts = REDIS_TIMEOUTS if settings.REDIS_URL else {}
    return app.connection_for_write(transport_options={"max_retries": 0, **timeouts})
