"""Throwaway PostgreSQL and Redis servers on loopback.

`python -m tests.processes.servers COMMAND…` runs a command with TEST_DATABASE_URL set to one.
"""

import contextlib
import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg2
import redis


class NotInstalled(Exception):
    pass


def wait_for(condition, what, seconds=90):
    """The first true value of `condition`. The limit is only there to end a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result


def free_port():
    # Below the range that clients take theirs from, so it stays free while a server restarts.
    while True:
        port = random.SystemRandom().randrange(20_000, 32_000)
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def program(name):
    # Debian keeps PostgreSQL's server programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = shutil.which(
        name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, debian)])
    )
    if not path:
        raise NotInstalled(f"{name} is not installed")
    return path


class Server:
    """Starts on entering, and leaves nothing behind on exit."""

    stop_signal = signal.SIGTERM
    user = None
    folder = None  # Set it to keep the data.

    def __enter__(self):
        self.port = free_port()
        with contextlib.ExitStack() as cleanup:
            self.folder = self.folder or Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            if not any(self.folder.iterdir()):
                self.prepare()
            cleanup.callback(lambda: hasattr(self, "process") and self.stop())
            self.start()
            self.cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_):
        self.cleanup.close()

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output
            )
        wait_for(lambda: self.process.poll() is not None or self.answers(), type(self).__name__)
        assert self.process.poll() is None, log.read_text()

    def stop(self, how=None):
        self.process.send_signal(how or self.stop_signal)
        self.process.wait()

    @contextlib.contextmanager
    def stopped(self, how=None):
        self.stop(how)
        try:
            yield
        finally:
            self.start()


class PostgreSQL(Server):
    stop_signal = signal.SIGINT
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None

    def __init__(self, *settings):
        self.settings = settings
        self.numbers = itertools.count()

    def prepare(self):
        initdb = [program("initdb"), "data", "--no-sync", "--auth=trust", "--username=postgres"]
        if self.user:
            shutil.chown(self.folder, self.user)
        subprocess.run(
            [*initdb, "--encoding=UTF8", "--locale=C.UTF-8"],
            cwd=self.folder,
            user=self.user,
            stdout=subprocess.DEVNULL,
            check=True,
        )

    def command(self):
        settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories="]
        return [program("postgres"), "-D", "data", *(f"--{s}" for s in [*settings, *self.settings])]

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def database(self, name):
        """The URL of this database, which is created if need be."""
        with contextlib.closing(psycopg2.connect(self.url())) as connection:
            connection.autocommit = True
            with contextlib.suppress(psycopg2.errors.DuplicateDatabase):
                connection.cursor().execute(f'CREATE DATABASE "{name}"')
        return self.url(name)

    def new_database(self):
        return self.database(f"site{next(self.numbers)}")

    def answers(self):
        with contextlib.suppress(psycopg2.OperationalError):
            psycopg2.connect(self.url()).close()
            return True


class Redis(Server):
    def command(self):
        return [
            program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def ask(self, *command):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*command)

    def answers(self):
        with contextlib.suppress(redis.ConnectionError):
            return self.ask("PING")


if __name__ == "__main__":
    with PostgreSQL("fsync=off") as server:
        status = subprocess.call(
            sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": server.url()}
        )
    sys.exit(status)
