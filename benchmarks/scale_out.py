"""Every member's list, stored by one single-threaded Celery worker and by two.

python -m benchmarks.scale_out FOLDER
"""

import statistics
import time

from celery import Celery
from redis import Redis

from benchmarks.scale_sites import cast, load_and_train, parser, sites
from tests.processes.servers import wait_for
from tests.processes.sites import Site

ROUNDS = 3


def store_every_list(site: Site, sender: Celery, chunks: list[list[int]]) -> float:
    site.sql("UPDATE filtering_storedlist SET run_id = 0")
    broker = Redis.from_url(site.env["REDIS_URL"])
    started = time.perf_counter()
    for chunk in chunks:
        sender.send_task("filtering.tasks.refresh_chunk", chunk, queue="lists")
    # Asking the database costs the workers a core, so that waits until the end is near.
    wait_for(lambda: not broker.llen("lists"), "the queue", seconds=3600)
    stale = "SELECT 1 FROM filtering_storedlist WHERE run_id = 0 LIMIT 1"
    wait_for(lambda: not site.sql(stale), "the last chunks")
    return time.perf_counter() - started


def main() -> None:
    with sites(parser(__doc__).parse_args()) as found:
        for folder, site in found.items():
            load_and_train(site, folder)
            site.sql("UPDATE filtering_storedlist SET run_id = 0")
            chunks = cast(site, "chunks_due()")
            sender = Celery(broker=site.env["REDIS_URL"])
            medians = []
            for workers in (1, 2):
                site.start("worker", "lists", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
                store_every_list(site, sender, chunks)  # while it starts, and maps the model
                seconds = [store_every_list(site, sender, chunks) for _ in range(ROUNDS)]
                medians.append(statistics.median(seconds))
                each = ", ".join(f"{one:.2f}" for one in seconds)
                print(
                    f"{folder.name}: {len(chunks)} chunks, {workers} at work: {each} s", flush=True
                )
            print(f"Two workers are {medians[0] / medians[1]:.2f}x one")


if __name__ == "__main__":
    main()
