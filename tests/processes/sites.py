"""A movierec site run through its own command, as an operator would."""

import contextlib
import itertools
import os
import sqlite3
import ssl
import subprocess
import sys

import httpx
import psutil
import psycopg2

from tests.processes.servers import free_port, wait_for

NOT_INHERITED = ("MOVIEREC_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "CELERY_", "AWS_")
# Sites speak plain HTTP on loopback. Each client would otherwise load every root certificate.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
# Timers short enough for a test, with room for a busy machine.
QUICK = {"MOVIEREC_SWEEP_SECONDS": "1", "MOVIEREC_JOB_SILENCE_SECONDS": "8"}


class Site:
    """A data folder and an environment. On exit, ends every process that it started."""

    def __init__(self, folder, **env):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.home = folder / "home"
        self.env = {
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(NOT_INHERITED)
            },
            "MOVIEREC_HOME": str(self.home),
            "MOVIEREC_TEXT_ENCODER": "off",
            **env,
        }
        self.headers = {}
        self.program = [sys.executable, "-m", "movierec"]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        self.numbers = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        family = [member for process in self.processes for member in process.family()]
        for member in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
        for process in self.processes:
            process.wait()
        wait_until_gone(family)

    def run(self, *arguments, check=True, text=True, **options):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=text,
            **options,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def shell(self, code):
        return self.run("shell", "--verbosity=0", "--command", code).stdout

    def start(self, *arguments, **env):
        log = self.folder / f"{next(self.numbers)}-{arguments[0]}.log"
        process = Process([*self.program, *map(str, arguments)], {**self.env, **env}, log)
        self.processes.append(process)
        return process

    def serve(self, *arguments, command="serve"):
        """Start `serve`, or another command with a web server, and wait until it is ready."""
        process = self.start(command, "--port", self.port, *arguments)
        process.wait_to_say("is ready at")
        return process

    def client(self, token=None, **options):
        headers = self.headers | ({"Authorization": f"Bearer {token}"} if token else {})
        return httpx.Client(
            base_url=self.url,
            headers=headers,
            timeout=60,
            trust_env=False,
            verify=NO_TLS,
            **options,
        )

    def sql(self, query):
        if url := self.env.get("DATABASE_URL"):
            connection = psycopg2.connect(url)
        else:
            connection = sqlite3.connect(self.home / "db.sqlite3", timeout=60)
        with contextlib.closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall() if cursor.description else []

    def logs(self):
        return "".join(process.said() for process in self.processes)


class Process(subprocess.Popen):
    def __init__(self, command, env, log):
        self.log = log
        with log.open("w") as output:
            super().__init__(
                command,
                env=env,
                cwd=log.parent,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
            )

    def said(self):
        return self.log.read_text()

    def wait_to_say(self, words, seconds=180):
        wait_for(lambda: self.poll() is not None or words in self.said(), repr(words), seconds)
        assert words in self.said(), self.said()

    def family(self):
        """It and all its descendants, while it runs."""
        if self.poll() is not None:
            return []
        itself = psutil.Process(self.pid)
        return [itself, *itself.children(recursive=True)]

    def child(self, words):
        """The running child whose command line has these words, once there is one."""

        def find():
            for member in self.family()[1:]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    if words in " ".join(member.cmdline()):
                        return member
            return None

        return wait_for(find, f"a `{words}` process")


def wait_until_gone(processes):
    wait_for(lambda: not any(map(_is_alive, processes)), f"{processes} to end", seconds=30)


def _is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
