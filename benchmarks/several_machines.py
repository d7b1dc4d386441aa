"""A large release on PostgreSQL and Redis, with the web server and each worker apart.

    python -m benchmarks.several_machines RELEASE

Every rater is a member. All the processes run on this machine, and share only the database,
Redis and the store.
"""

import argparse
import contextlib
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from tests.processes.members import ACCOUNTS, Member
from tests.processes.servers import PostgreSQL, Redis, wait_for
from tests.processes.sites import Site

SETTINGS = ["shared_buffers=1GB", "max_wal_size=4GB", "random_page_cost=1.1", "jit=off"]
PAGES = ["/", "/for-you/", "/for-you/?ask=90s+comedy", "/films/", "/api/v1/recommendations/"]


def measure(site: Site, release: Path, postgres: psutil.Process) -> None:
    started = time.monotonic()
    site.run("import_dataset", release.resolve(), "--as-members")
    print(f"Import: {time.monotonic() - started:.0f} s", flush=True)
    member = Member(site, *site.shell(ACCOUNTS).splitlines()[-1].split())
    site.serve(command="web")
    for queue in ["training", "lists", "lists", "jobs"]:
        site.start("worker", queue)
    site.start("beat")
    peak = 0

    def trained() -> list[tuple[object, ...]]:
        nonlocal peak
        ours = [each for process in site.processes for each in process.family()]
        with contextlib.suppress(psutil.Error):
            family = [*ours, postgres, *postgres.children()]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        time.sleep(2)
        run = "SELECT state, (finished_at - started_at)::text FROM filtering_trainingrun"
        return site.sql(f"{run} WHERE finished_at IS NOT NULL")

    print("First training:", *wait_for(trained, "the training", 1800)[0])
    print("Lists:", site.sql("SELECT count(*) FROM filtering_storedlist")[0][0])
    print(f"Memory at the peak, with PostgreSQL: {peak / 2**30:.1f} GiB")
    print("Database:", site.sql("SELECT pg_size_pretty(pg_database_size(current_database()))"))
    with site.client(cookies={"sessionid": member.session}) as client:
        for page in PAGES:
            times = [client.get(page).raise_for_status().elapsed.total_seconds() for _ in range(7)]
            print(f"{page}: {1000 * statistics.median(times):.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    release = parser.parse_args().release
    with (
        tempfile.TemporaryDirectory() as folder,
        PostgreSQL(*SETTINGS) as postgres,
        Redis() as redis,
        Site(Path(folder), DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url) as site,
    ):
        measure(site, release, psutil.Process(postgres.process.pid))


if __name__ == "__main__":
    main()
