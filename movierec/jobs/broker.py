"""Waking workers."""

import logging

from django.db import transaction

logger = logging.getLogger(__name__)


def enqueue(task: str, *args: object, queue: str = "lists") -> None:
    """Send a task once the transaction commits.

    A broker that is down costs only a delay: the work is recorded in the database, where a
    sweep finds it.
    """

    def send() -> None:
        from movierec.celery import app

        try:
            app.send_task(task, args, queue=queue, retry=False)
        except Exception as error:
            logger.warning("Could not queue %s: %s", task, error)

    transaction.on_commit(send)
