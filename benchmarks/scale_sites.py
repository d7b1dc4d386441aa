"""What the scale and load benchmarks share: sites on a PostgreSQL of their own, on loopback."""

import argparse
import contextlib
import http.client
import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from tests.processes.servers import PostgreSQL, Redis
from tests.processes.sites import Site

ROOT = Path(__file__).parents[1]


def parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", type=Path, nargs="+", help="data sets in MovieLens's layout")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the sites between runs")
    return parser


@contextlib.contextmanager
def sites(arguments: argparse.Namespace, *, sqlite: bool = False) -> Iterator[dict[Path, Site]]:
    """A site for each data set, on PostgreSQL as docker-compose.yml sets it up, and Redis."""
    with contextlib.ExitStack() as stack:
        work = arguments.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        work.mkdir(exist_ok=True)
        work.chmod(0o755)  # PostgreSQL may run as another user.
        if not sqlite:
            services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
            postgresql = PostgreSQL(*services["postgres"]["command"][2::2])
            postgresql.folder = work.resolve() / "postgresql"
            postgresql.folder.mkdir(exist_ok=True)
            stack.enter_context(postgresql)
        found = {}
        for folder in map(Path.resolve, arguments.folders):
            env = {"PYTHONPATH": str(ROOT)}
            if not sqlite:
                env["DATABASE_URL"] = postgresql.database(folder.name)
                env["REDIS_URL"] = stack.enter_context(Redis()).url
            name = f"{folder.name}-{'sqlite' if sqlite else 'postgresql'}"
            found[folder] = stack.enter_context(Site(work.resolve() / name, **env))
            found[folder].run("migrate")
        yield found


def measured(site: Site, *command: object) -> tuple[float, float]:
    """The seconds that a command takes, and its peak resident memory in GiB (on Linux)."""
    started = time.perf_counter()
    process = site.start(*command)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, process.said()
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def load_and_train(site: Site, folder: Path) -> None:
    """Make every rater a member with a list, unless an earlier run has."""
    if not site.sql("SELECT 1 FROM filtering_trainingrun WHERE role = 'live' AND NOT damaged"):
        if not site.sql("SELECT 1 FROM datasets_dataset"):
            site.run("import_dataset", folder, "--as-members")
        site.run("train")


def cast(site: Site, function: str) -> Any:
    """Call a function of scale_cast.py inside the site."""
    code = f"import json, benchmarks.scale_cast as cast; print(json.dumps(cast.{function}))"
    return json.loads(site.shell(code))


class Browser:
    """One connection. A fuller client would take more processor time than the site does."""

    def __init__(self, site: Site, *, token: str, session: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=60)
        self.for_api = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.for_pages = {"Cookie": f"sessionid={session}"}

    def ask(self, method: str, path: str, body: object = None) -> tuple[int, float]:
        """The status, which is 0 if no answer came, and the seconds taken."""
        headers = self.for_api if path.startswith("/api/") else self.for_pages
        started = time.perf_counter()
        try:
            self.connection.request(method, path, json.dumps(body) if body else None, headers)
            response = self.connection.getresponse()
            response.read()
            status = response.status
        except (OSError, http.client.HTTPException):
            self.connection.close()
            status = 0
        return status, time.perf_counter() - started
