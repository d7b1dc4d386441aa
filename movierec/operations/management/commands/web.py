import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from movierec.operations.processes import launch
from movierec.operations.web import WebServer


class Command(BaseCommand):
    """It only starts other processes, so to save memory it runs without Django's apps loaded."""

    help = "Run the web server alone, for a site whose workers run elsewhere."
    preparation = ["prepare"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="0.0.0.0 lets other machines in (default: 127.0.0.1, this machine only)",
        )

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        server = WebServer(host, port)
        preparing = launch(self.preparation, stdout=subprocess.PIPE)
        admin_path = preparing.communicate()[0].decode().strip()
        if preparing.returncode:
            sys.exit(1)  # It has said why.
        welcome = f"movierec is ready at {server.url}/"
        if admin_path:
            welcome += f"\nThis link works once, and creates the admin: {server.url}{admin_path}"
        self.run(server, welcome)

    def run(self, server: WebServer, welcome: str) -> None:
        server.run(when_ready=lambda: print(welcome, flush=True))
