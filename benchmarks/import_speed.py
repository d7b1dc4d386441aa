"""The whole `movierec import_dataset` command against the database's own bulk load.

    python -m benchmarks.import_speed MOVIELENS_FOLDER [--postgresql] [--rounds N]

The bulk load is `.import` in the sqlite3 shell, or psql's `\\copy`, into a freshly migrated
database. It gets the rows that the import wrote, as CSV files with their final ids, and loads
them in one transaction. It is timed once with every table and once with the ratings alone.
"""

import argparse
import contextlib
import os
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from tests.processes.servers import PostgreSQL, program

RATINGS = "ratings_rating"
TABLES = [
    *(f"movies_{name}" for name in ["movie", "title", "movieword", "feature", "moviefeature"]),
    "users_user",
    *(f"datasets_{name}" for name in ["dataset", "datasetfilm", "datasetrater"]),
    RATINGS,
]


def timed(command: list[object], **options: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options)
    return time.perf_counter() - started


class Site:
    def __init__(self, home: Path, url: str) -> None:
        self.home, self.url = home, url
        self.environment = {**os.environ, "MOVIEREC_HOME": str(home), "DATABASE_URL": url}
        self.run("migrate")

    def run(self, *arguments: object) -> float:
        return timed([sys.executable, "-m", "movierec", *arguments], env=self.environment)

    def shell(self, lines: list[str]) -> float:
        if self.url:
            command = [program("psql"), "--set=ON_ERROR_STOP=1", self.url]
        else:
            command = [program("sqlite3"), "-bail", "-csv", self.home / "db.sqlite3"]
        return timed(command, input="\n".join(lines))

    def dump(self, folder: Path) -> None:
        line = "\\copy {0} TO '{1}' CSV" if self.url else ".once '{1}'\nSELECT * FROM {0};"
        self.shell([line.format(table, folder / table) for table in TABLES])

    def load(self, folder: Path, tables: list[str]) -> float:
        line = "\\copy {0} FROM '{1}' CSV" if self.url else ".import '{1}' {0}"
        loads = [line.format(table, folder / table) for table in tables]
        # The shell reads an empty cell as "" and never as NULL, which some checks would refuse.
        lenient = [] if self.url else ["PRAGMA ignore_check_constraints = ON;"]
        return self.shell([*lenient, "BEGIN;", *loads, "COMMIT;"])


@contextlib.contextmanager
def new_site(server: PostgreSQL | None) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as home:
        yield Site(Path(home), server.new_database() if server else "")


def longest_wait(site: Site, folder: Path) -> float:
    """How long another writer has to wait for SQLite's lock during an import."""
    longest = 0.0
    database = sqlite3.connect(site.home / "db.sqlite3", timeout=60)
    with contextlib.closing(database), ThreadPoolExecutor() as pool:
        importing = pool.submit(site.run, "import_dataset", folder)
        while not wait([importing], timeout=0.05).done:
            started = time.perf_counter()
            database.executescript("BEGIN IMMEDIATE; COMMIT")
            longest = max(longest, time.perf_counter() - started)
        importing.result()
    return longest


def main(folder: Path, server: PostgreSQL | None, rounds: int, rows: Path) -> None:
    seconds: dict[str, list[float]] = {"import": [], "all": [], "ratings": []}
    peak = 0
    for _ in range(rounds):
        with new_site(server) as site:
            seconds["import"].append(site.run("import_dataset", folder))
            peak = peak or resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
            site.dump(rows)
        for name, tables in [("all", TABLES), ("ratings", [RATINGS])]:
            with new_site(server) as site:
                seconds[name].append(site.load(rows, tables))
    ours, everything, ratings = map(statistics.median, seconds.values())
    print(f"import_dataset            {ours:7.2f} s  peak {peak / 1024:.0f} MiB")
    print(f"bulk load, same rows      {everything:7.2f} s  {ours / everything:.2f}x")
    print(f"bulk load, ratings alone  {ratings:7.2f} s  {ours / ratings:.2f}x")
    if not server:
        with new_site(None) as site:
            print(f"longest wait of a writer  {longest_wait(site, folder):7.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--postgresql", action="store_true", help="on a throwaway server")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with (
        PostgreSQL() if given.postgresql else contextlib.nullcontext() as postgresql,
        tempfile.TemporaryDirectory() as scratch,
    ):
        main(given.folder, postgresql, given.rounds, Path(scratch))
