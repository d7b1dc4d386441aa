from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from movierec.operations.web import WebServer
from movierec.users.invitations import first_admin_path


class Command(BaseCommand):
    help = "Run the web server alone, for a site whose workers run elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="0.0.0.0 lets other machines in (default: 127.0.0.1, this machine only)",
        )

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        self.run(WebServer(host, port))

    def run(self, server: WebServer) -> None:
        welcome = f"movierec is ready at {server.url}/"
        if path := first_admin_path():
            welcome += f"\nThis link works once, and creates the admin: {server.url}{path}"
        server.run(when_ready=lambda: print(welcome, flush=True))
