"""Members reading and rating as fast as `serve` answers, while it retrains over and over.

python -m benchmarks.load FOLDER [--sqlite] [--against CHECKOUT]
"""

import argparse
import contextlib
import random
import statistics
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
import psutil
import yaml

from benchmarks.clients import Browser, sign_in
from tests.processes.servers import PostgreSQL, Redis
from tests.processes.sites import Process, Site

ROOT = Path(__file__).parents[1]
CLIENTS = 50
SECONDS = 40
MOST_REQUESTS_EACH = 1000
SHARES = {
    "list": 25,
    "for you": 10,
    "home": 5,
    "film": 20,
    "catalogue": 10,
    "search": 10,
    "rate": 20,
}
BEST_KNOWN = "SELECT id, title FROM movies_movie ORDER BY rating_count DESC, id LIMIT 1000"
CANCEL_TRAINING = """
UPDATE filtering_trainingrun SET state = 'cancelled' WHERE state IN ('queued', 'running')
"""


def requests(draw: random.Random, films: list[Any]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    for kind in draw.choices(list(SHARES), list(SHARES.values()), k=MOST_REQUESTS_EACH):
        film, title = draw.choice(films)
        word = quote(max(title.split(), key=len))
        by_kind = {
            "list": ("GET", "/api/v1/recommendations/"),
            "for you": ("GET", "/for-you/"),
            "home": ("GET", "/"),
            "film": ("GET", f"/films/{film}/"),
            "catalogue": ("GET", f"/films/?page={draw.randint(1, 20)}"),
            "search": ("GET", f"/api/v1/movies/?search={word}"),
            "rate": ("PUT", f"/api/v1/movies/{film}/rating/", {"rating": draw.randint(1, 10) / 2}),
        }
        yield kind, by_kind[kind]


def connections_by_process(site: Site, serve: Process) -> list[int]:
    """A client keeps its connection, so a web process that gets too few stays partly idle."""
    family = {process.pid for process in serve.family()}
    counts = Counter(
        socket.pid
        for socket in psutil.net_connections("tcp")
        if socket.pid in family and socket.raddr and socket.laddr.port == site.port
    )
    return sorted(counts.values())


def put_under_load(site: Site) -> float:
    """Start the site, print how it fared, and give its requests a second."""
    admin_keys, *members = sign_in(site, CLIENTS)
    films = site.sql(BEST_KNOWN)
    serve = site.serve()
    over = threading.Event()
    times, statuses = defaultdict(list), []

    def use(number: int) -> None:
        browser = Browser(site, **members[number])
        for kind, request in requests(random.Random(number), films):
            if over.is_set():
                return
            status, seconds = browser.ask(*request)
            times[kind].append(1000 * seconds)
            statuses.append(status)

    admin = Browser(site, **admin_keys)
    [(last_run,)] = site.sql("SELECT max(id) FROM filtering_trainingrun")
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(use, range(CLIENTS))
        while time.perf_counter() < started + SECONDS:
            # While a run is under way, asking for another changes nothing.
            statuses.append(admin.ask("POST", "/api/v1/training-runs/")[0])
            time.sleep(0.5)
        connections = connections_by_process(site, serve)
        over.set()
        list(clients)
    elapsed = time.perf_counter() - started

    everything = [one for some in times.values() for one in some]
    for kind, some in [*sorted(times.items()), ("all", everything)]:
        p50, p99 = np.percentile(some, [50, 99])
        print(f"{kind:10} {len(some):6} requests, p50 {p50:5.0f} ms, p99 {p99:5.0f} ms")
    errors = Counter(status for status in statuses if not 200 <= status < 300)
    print(f"{len(everything) / elapsed:.0f} requests a second; errors: {dict(errors) or 'none'}")
    print("Connections of each web process:", connections)
    runs = f"SELECT state, count(*) FROM filtering_trainingrun WHERE id > {last_run} GROUP BY 1"
    print("Training runs:", dict(site.sql(runs)))
    print("Errors logged:", serve.said().count('"level": "ERROR"'), flush=True)
    return len(everything) / elapsed


@contextlib.contextmanager
def trained_site(checkout: Path, ratings: Path, *, sqlite: bool) -> Iterator[Site]:
    """Every rater is a member. PostgreSQL is set up as in docker-compose.yml."""
    with contextlib.ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        site.program[0] = str(checkout / ".venv/bin/python")
        if not sqlite:
            services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
            postgresql = PostgreSQL(*services["postgres"]["command"][2::2])
            site.env["DATABASE_URL"] = stack.enter_context(postgresql).new_database()
            site.env["REDIS_URL"] = stack.enter_context(Redis()).url
        site.run("import_dataset", ratings, "--as-members")
        site.run("train")
        yield site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a data set in MovieLens's layout")
    parser.add_argument("--sqlite", action="store_true", help="with the embedded broker")
    parser.add_argument(
        "--against", type=Path, help="another checkout, with its own .venv, to take turns with"
    )
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    checkouts = [ROOT, options.against.resolve()] if options.against else [ROOT]
    with contextlib.ExitStack() as stack:
        sites = {
            checkout: stack.enter_context(
                trained_site(checkout, options.folder.resolve(), sqlite=options.sqlite)
            )
            for checkout in checkouts
        }
        rates = defaultdict(list)
        for number in range(1, options.rounds + 1):
            for checkout, site in sites.items():
                print(f"\nRound {number}, {checkout}")
                with site:
                    # The run that the last round cut short would block training for a minute.
                    site.sql(CANCEL_TRAINING)
                    rates[checkout].append(put_under_load(site))
    print()
    for checkout, some in rates.items():
        each = ", ".join(f"{rate:.0f}" for rate in some)
        print(f"{checkout}: median {statistics.median(some):.0f} requests a second ({each})")


if __name__ == "__main__":
    main()
