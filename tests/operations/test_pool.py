import contextlib
import os

import psutil
from kombu.asynchronous import Hub

from movierec.operations.pool import AsynPool


def test_after_an_outage_a_pool_reads_no_file_that_took_a_dead_pipes_number():
    with contextlib.ExitStack() as stack:
        lower_numbers = [os.open(os.devnull, os.O_RDONLY) for _ in range(20)]
        hub = stack.enter_context(contextlib.closing(Hub()))
        pool = stack.enter_context(AsynPool(1, threads=False))
        pool.register_with_event_loop(hub)
        first = pool.apply_async(os.getpid)
        while not first.ready():
            hub.run_once()
        [process] = pool._pool
        for number in lower_numbers:
            os.close(number)  # The next process's pipes will take these.

        psutil.Process(process.pid).suspend()
        second = pool.apply_async(os.getpid)
        while not second._write_to:
            hub.run_once()
        psutil.Process(process.pid).kill()
        while not second.ready():
            hub.run_once()
        assert second.get() != first.get()

        others = set()
        while process.outqR_fd not in others:
            for number in os.pipe():
                stack.callback(os.close, number)
                others.add(number)
        hub.reset()
        pool.register_with_event_loop(hub)
        assert not others & set(hub.readers)
