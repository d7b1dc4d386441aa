"""Keeping secrets out of the logs."""

import logging
import re
from typing import Any

URL = re.compile(r"(https?://[^/?#\s]*)\S*")


def route(request: Any) -> str:
    """The pattern that a request matched, such as /films/<int:pk>/.

    This is logged in place of the path, which can be a one-time link or an invitation.
    """
    match = getattr(request, "resolver_match", None)
    return f"/{match.route}" if match else "(no route)"


class HideAddresses(logging.Filter):
    """Takes the path, and a Referer's, out of what Django logs about a request."""

    def filter(self, record: logging.LogRecord) -> bool:
        request = record.__dict__.pop("request", None)
        if request is not None and isinstance(record.args, tuple):
            record.args = tuple(_hide(value, request) for value in record.args)
        return True


def _hide(value: object, request: Any) -> object:
    if not isinstance(value, str):
        return value
    return route(request) if value.startswith("/") else URL.sub(r"\1", value)
