import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from movierec.operations.processes import Service, exit_on_sigterm, supervise
from movierec.operations.web import WebServer


class Command(BaseCommand):
    help = "Run the web server alone, for a site whose workers run elsewhere."
    preparation = ["prepare"]
    other_services: list[Service] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="0.0.0.0 lets other machines in (default: 127.0.0.1, this machine only)",
        )

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        server = WebServer(host, port)
        exit_on_sigterm()
        # In a process of its own, so that the memory for migrating and training is given back.
        # -P keeps the current folder off the import path.
        prepared = subprocess.run(
            [sys.executable, "-P", "-m", "movierec", *self.preparation], stdout=subprocess.PIPE
        )
        if prepared.returncode:
            sys.exit(1)  # It has said why.
        welcome = f"movierec is ready at {server.origin}{settings.SITE_PATH}/"
        if admin_path := prepared.stdout.decode().strip():
            welcome += f"\nThis link works once, and creates the admin: {server.origin}{admin_path}"
        with server.listening() as web:
            supervise([*web, *self.other_services], lambda: print(welcome, flush=True))
