"""The memory and disk that `movierec demo` holds, on Linux.

python -m benchmarks.footprint [--catalogue FILMS.csv]

Memory is the sum of PSS over all of the site's processes, a minute after a member has rated films,
opened the main pages and asked questions, so every process has used the model and the encoder.
The site trains three times, so that the model store holds as many models as it keeps.
"""

import argparse
import contextlib
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.clients import Browser, sign_in
from tests.processes.servers import wait_for
from tests.processes.sites import Process, Site

MEBIBYTE = 2**20
PAGES = ["/", "/for-you/", "/for-you/?year_from=1990", "/films/", "/films/1/", "/taste/"]
PAGES += ["/search/?q=star", "/collections/", "/welcome/", "/api/v1/recommendations/"]
PAGES += ["/for-you/?ask=a+man+relives+the+same+day", "/for-you/?ask=like+Heat+but+shorter"]
TUNED = "SELECT 1 FROM filtering_trainingrun WHERE role = 'live' AND tuned_on IS NOT NULL"
TRAINING = "SELECT 1 FROM filtering_trainingrun WHERE state IN ('queued', 'running')"
UNFINISHED_JOBS = re.compile(r'state="(queued|running)"} [1-9]')

DEFAULTS = {"MOVIEREC_TEXT_ENCODER": ""}  # The tests' sites have it off.


def use(site: Site, keys: dict[str, str], stars: float) -> None:
    """Each round has a new connection, so that the rounds reach every web worker."""
    for (film,) in site.sql("SELECT id FROM movies_movie ORDER BY rating_count DESC LIMIT 12"):
        browser = Browser(site, **keys)
        assert browser.ask("PUT", f"/api/v1/movies/{film}/rating/", {"rating": stars})[0] < 300
        for page in PAGES:
            assert browser.ask("GET", page)[0] == 200, page


def memory(demo: Process) -> list[tuple[float, str]]:
    found = []
    for process in demo.family():
        with contextlib.suppress(psutil.NoSuchProcess):
            name = " ".join(process.cmdline()).strip()[-70:]
            found.append((process.memory_full_info().pss / MEBIBYTE, name))
    return found


def memory_if_alone(demo: Process) -> float:
    """PSS divides a library's pages with any other program that uses it. This counts them whole."""
    anonymous, files = 0, Counter[str]()
    for process in demo.family():
        with contextlib.suppress(psutil.NoSuchProcess):
            for part in process.memory_maps():
                # Forked processes share some of their own pages too, which count once.
                anonymous += min(part.anonymous, part.pss)
                files[part.path] = max(files[part.path], part.rss - part.anonymous)
    return (anonymous + files.total()) / MEBIBYTE


def disk(path: Path) -> float:
    return sum(file.stat().st_blocks for file in [path, *path.rglob("*")]) * 512 / MEBIBYTE


def measure(site: Site, catalogue: Path | None) -> None:
    demo = site.start("demo", "--port", site.port)
    demo.wait_to_say("is ready at", seconds=900)
    keys = sign_in(site)[0]
    peak = 0.0

    def finished() -> bool:
        nonlocal peak
        peak = max(peak, sum(pss for pss, _ in memory(demo)))
        time.sleep(0.5)
        return bool(site.sql(TUNED) and not site.sql(TRAINING))

    def idle() -> bool:
        with site.client(keys["token"]) as client:
            return finished() and not UNFINISHED_JOBS.search(client.get("/metrics").text)

    wait_for(finished, "the first tuning", seconds=1800)
    if catalogue:
        site.run("import_catalogue", catalogue.resolve())
    for _ in range(3 if catalogue else 1):
        wait_for(finished, "a training", seconds=1800)
        assert Browser(site, **keys).ask("POST", "/api/v1/training-runs/")[0] < 300
    wait_for(finished, "the last training", seconds=1800)
    time.sleep(16)  # The next sweep starts the collections.
    wait_for(idle, "the jobs to end", seconds=1800)
    use(site, keys, stars=4.5)
    print(f"Memory, in use: {memory_if_alone(demo):.0f} MiB")
    time.sleep(60)

    held = memory(demo)
    for pss, name in held:
        print(f"{pss:6.0f} MiB  {name}")
    print(f"Memory: {sum(pss for pss, _ in held):.0f} MiB, and {peak:.0f} MiB at the peak")
    print(f"Memory, if no other program shared its libraries: {memory_if_alone(demo):.0f} MiB")
    sizes = {path.name: disk(path) for path in site.home.iterdir()}
    parts = ", ".join(f"{name} {size:.0f}" for name, size in sizes.items() if size >= 1)
    print(f"Disk: {disk(site.home):.0f} MiB ({parts})")
    print("Films:", site.sql("SELECT count(*) FROM movies_movie")[0][0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalogue", type=Path, help="a CSV file of films to load as well")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), **DEFAULTS) as site:
        measure(site, arguments.catalogue)


if __name__ == "__main__":
    main()
