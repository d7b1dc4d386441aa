"""Workers for training and long jobs, which run only while their queue has work.

A process that ends gives all of its memory back, and one more can start beside a slow job.
"""

import contextlib
import logging
import os
import subprocess
import sys
import time
from collections.abc import Mapping

from django.conf import settings
from django.db import close_old_connections
from kombu.exceptions import OperationalError

from movierec.celery import app
from movierec.core.jobs.broker import connect
from movierec.operations.processes import launch

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
# A worker waits this long for another task before it ends.
IDLE_SECONDS = 5


class WorkerPool:
    def __init__(self, queue: str, environment: Mapping[str, str]) -> None:
        self.queue = queue
        self.environment = environment
        # Two trainings at once would need twice the memory.
        self.most = 1 if queue == "training" else settings.JOBS_AT_ONCE
        self.workers: list[subprocess.Popen[bytes]] = []
        self.polls_waited = 0

    def scale(self, waiting: int) -> None:
        """Start a worker if tasks are waiting that no worker is about to take."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.polls_waited = self.polls_waited + 1 if waiting else 0
        all_busy = self.polls_waited > 4 if self.workers else waiting
        if all_busy and len(self.workers) < self.most:
            command = ["worker", self.queue, "--until-idle"]
            worker = launch(command, self.environment, stdout=subprocess.PIPE)
            assert worker.stdout
            with worker.stdout:
                started = worker.stdout.readline()
            if not started:
                time.sleep(1)  # It has said why, and the next one may fare no better.
            self.workers.append(worker)
            self.polls_waited = 0


def watch_queues(queues: list[str], environment: Mapping[str, str]) -> None:
    """Start workers as they are needed, for as long as this process lives."""
    pools = [WorkerPool(queue, environment) for queue in queues]
    reachable = True
    while True:
        with connect() as broker:
            try:
                while True:
                    for pool in pools:
                        pool.scale(broker.default_channel.queue_declare(pool.queue).message_count)
                    reachable = True
                    time.sleep(POLL_SECONDS)
            except (OperationalError, *broker.connection_errors, *broker.channel_errors) as error:
                if reachable:
                    logger.warning("Could not start a worker: %s", error)
                reachable = False
                broker.collect()
        time.sleep(1)


def work_until_idle(queue: str) -> None:
    """Run the queue's tasks one by one. An error ends the process, and a sweep finds its job."""
    if queue == "training" and hasattr(os, "nice"):
        os.nice(5)  # Nobody is waiting for it, so pages get the processor first.
    print("started", flush=True)  # The pool waits for this line, and reads no more.
    with connect() as broker, contextlib.redirect_stdout(sys.stderr):
        deadline = time.monotonic() + IDLE_SECONDS
        while time.monotonic() < deadline:
            if message := broker.default_channel.basic_get(queue, no_ack=True):
                args, kwargs, _options = message.payload
                close_old_connections()
                app.tasks[message.headers["task"]](*args, **kwargs)
                deadline = time.monotonic() + IDLE_SECONDS
            else:
                time.sleep(POLL_SECONDS)
