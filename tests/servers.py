"""A web server on loopback that stands in for an outside service."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@dataclass
class Reply:
    body: object = b""  # bytes, or anything for JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut: bool = False  # hang up halfway through the body


@contextmanager
def serving(answer):
    """`answer(request)` gives each Reply, once those put in the server's `first` are used up."""
    stopping = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            request = SimpleNamespace(
                method=self.command, path=self.path, headers=self.headers, body=body
            )
            server.requests.append(request)
            reply = (server.first.pop(0) if server.first else None) or answer(request)
            data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            stopping.wait(reply.delay)
            with suppress(OSError):
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(data), **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data[: len(data) // 2] if reply.cut else data)

        do_POST = do_PUT = do_DELETE = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.first = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            stopping.set()
            server.shutdown()
