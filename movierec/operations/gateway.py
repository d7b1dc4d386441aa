"""Runs the WSGI application behind Granian's ASGI interface.

Django gets a request only once its whole body has arrived, so a slow client holds no thread.
Granian's own WSGI interface would give each such client a thread until none was left. It would also
drop a header that isn't ASCII, and leave a chunked body without the length that Django needs.
Django's ASGI handler is no substitute, since it can't keep database connections open.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

MEBIBYTE = 2**20
LARGEST_BODY = 100 * MEBIBYTE
# How long a client may go without sending or taking anything, in the middle of a request.
TIMEOUT_SECONDS = 60

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class BodyRefused(Exception):
    """Its arguments are the status and the text to answer with."""


class Gateway:
    def __init__(self, application: Any, threads: int) -> None:
        self.application = application
        self.threads = ThreadPoolExecutor(threads)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        with SpooledTemporaryFile(MEBIBYTE) as body:
            environ["wsgi.input"] = body
            try:
                if scope["method"] not in ("GET", "HEAD"):
                    await _read_body(environ, receive, body)
            except BodyRefused as refusal:
                rest = _plain_answer(*refusal.args)
            else:
                loop = asyncio.get_running_loop()
                rest = await loop.run_in_executor(self.threads, self._respond, environ, send, loop)
        await _send_all(send, rest)

    def _respond(self, environ: Message, send: Send, loop: Any) -> list[Message]:
        """Give the messages still to be sent. Only a long stream is sent from this thread."""
        messages: list[Message] = []

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> None:
            messages.append(_start(int(status[:3]), headers))

        content = bytearray()
        with closing(self.application(environ, start_response)) as chunks:
            for chunk in chunks:
                if len(content) > MEBIBYTE:
                    messages.append(_body(content, more=True))
                    sending = asyncio.wait_for(_send_all(send, messages), TIMEOUT_SECONDS)
                    asyncio.run_coroutine_threadsafe(sending, loop).result()
                    messages, content = [], bytearray()
                content += chunk
        return [*messages, _body(content)]


async def _read_body(environ: Message, receive: Receive, body: IO[bytes]) -> None:
    promised = int(environ.get("CONTENT_LENGTH", 0))
    message: Message = {"more_body": True}
    try:
        while message.get("more_body"):
            if max(promised, body.tell()) > LARGEST_BODY:
                raise BodyRefused(413, f"A request can hold {LARGEST_BODY // MEBIBYTE} MB at most.")
            async with asyncio.timeout(TIMEOUT_SECONDS):
                message = await receive()
            body.write(message.get("body", b""))
    except TimeoutError:
        raise BodyRefused(408, "The rest of the request did not arrive. Try again.") from None
    except OSError:
        raise BodyRefused(503, "The server has no room for this upload.") from None
    if message["type"] == "http.disconnect" or body.tell() < promised:
        raise BodyRefused(400, "The request was cut short.")
    environ["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)


def _environ(scope: Message) -> Message:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for name, raw in scope["headers"]:
        if b"_" in name:  # X_Forwarded_For must not pass for the proxy's X-Forwarded-For.
            continue
        key, value = name.decode().upper().replace("-", "_"), raw.decode("latin-1")
        if key in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[key] = value
        elif (key := f"HTTP_{key}") in environ:
            environ[key] += ("; " if key == "HTTP_COOKIE" else ",") + value
        else:
            environ[key] = value
    return environ


async def _send_all(send: Send, messages: list[Message]) -> None:
    for message in messages:
        await send(message)


def _plain_answer(status: int, text: str) -> list[Message]:
    headers = [("Content-Type", "text/plain"), ("Connection", "close")]
    return [_start(status, headers), _body(f"{text}\n".encode())]


def _start(status: int, headers: list[tuple[str, str]]) -> Message:
    # Django starts each cookie's value with a space.
    encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
    return {"type": "http.response.start", "status": status, "headers": encoded}


def _body(content: bytes | bytearray, *, more: bool = False) -> Message:
    return {"type": "http.response.body", "body": bytes(content), "more_body": more}
