"""Members reading and rating as fast as `serve` answers, while it retrains over and over.

python -m benchmarks.load FOLDER [--sqlite]
"""

import random
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from benchmarks.scale_sites import Browser, cast, load_and_train, parser, sites
from tests.processes.sites import Site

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


def requests(draw: random.Random, films: list[list[Any]]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    for kind in draw.choices(list(SHARES), list(SHARES.values()), k=MOST_REQUESTS_EACH):
        film, word = draw.choice(films)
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


def put_under_load(site: Site) -> None:
    crowd = cast(site, f"crowd({CLIENTS})")
    site.serve()
    over = threading.Event()
    times, statuses = defaultdict(list), []

    def use(number: int) -> None:
        browser = Browser(site, **crowd["members"][number])
        for kind, request in requests(random.Random(number), crowd["films"]):
            if over.is_set():
                return
            status, seconds = browser.ask(*request)
            times[kind].append(1000 * seconds)
            statuses.append(status)

    admin = Browser(site, **crowd["admin"])
    [(last_run,)] = site.sql("SELECT max(id) FROM filtering_trainingrun")
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(use, range(CLIENTS))
        while time.perf_counter() < started + SECONDS:
            # While a run is under way, asking for another changes nothing.
            statuses.append(admin.ask("POST", "/api/v1/training-runs/")[0])
            time.sleep(0.5)
        over.set()
        list(clients)
    elapsed = time.perf_counter() - started

    everything = [one for some in times.values() for one in some]
    for kind, some in [*sorted(times.items()), ("all", everything)]:
        p50, p99 = np.percentile(some, [50, 99])
        print(f"{kind:10} {len(some):6} requests, p50 {p50:5.0f} ms, p99 {p99:5.0f} ms")
    errors = Counter(status for status in statuses if not 200 <= status < 300)
    print(f"{len(everything) / elapsed:.0f} requests a second; errors: {dict(errors) or 'none'}")
    runs = f"SELECT state, count(*) FROM filtering_trainingrun WHERE id > {last_run} GROUP BY 1"
    print("Training runs:", dict(site.sql(runs)))
    print("Errors logged:", site.logs().count('"level": "ERROR"'))


def main() -> None:
    command = parser(__doc__)
    command.add_argument("--sqlite", action="store_true", help="with the embedded broker")
    arguments = command.parse_args()
    with sites(arguments, sqlite=arguments.sqlite) as found:
        for folder, site in found.items():
            load_and_train(site, folder)
            with site:
                put_under_load(site)


if __name__ == "__main__":
    main()
