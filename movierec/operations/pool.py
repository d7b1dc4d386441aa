"""Celery's pool of processes, with a fault of Celery 5.7 mended."""

from typing import Any

from celery.concurrency import asynpool, prefork


class AsynPool(asynpool.AsynPool):
    def destroy_queues(self, queues: Any, proc: Any) -> int:
        """Also forget the pipe of a process that ended as it was being sent a task.

        Celery closes the pipe but keeps its number, and reads it again after an outage of the
        broker. By then the number is another file's, so the read can block the worker for ever.
        """
        self._fileno_to_outq.pop(proc.outqR_fd, None)
        return super().destroy_queues(queues, proc)


class TaskPool(prefork.TaskPool):
    Pool = AsynPool
