"""Loading JSON within limits, and reading values whose type may not be the expected one."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_noop

from movierec.core.files.errors import FileError
from movierec.core.files.text import not_text, open_text, tidy
from movierec.imports.formats import limits
from movierec.imports.formats.entries import Answers

# Everything up to and including the next bracket that is not in a string.
NEXT_BRACKET = re.compile(r'(?:[^\[\]{}"]++|"(?:[^"\\]++|\\.)*+"?)*+([\[\]{}])?', re.DOTALL)
START = re.compile(
    rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*(?:\[[\s\0]*(?:[\[\]{]|null)|\{[\s\0]*["}])'
)
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def is_json(content: bytes) -> bool:
    return bool(START.match(content))


def load(content: bytes, name: str) -> Any:
    try:
        text = open_text(io.BytesIO(content), name).read()
    except UnicodeError:
        raise not_text(name) from None
    if text.count(",") > limits.MOST_JSON_VALUES:
        raise limits.too_many_rows()
    depth = containers = 0
    for match in NEXT_BRACKET.finditer(text):
        opens = match[1] in ("[", "{")
        depth += 1 if opens else -1
        containers += opens
        if containers > limits.MOST_JSON_CONTAINERS:
            raise limits.too_many_rows()
        if depth > limits.DEEPEST_JSON:
            message = gettext_noop("%(file)s is nested more than %(depth)s levels deep.")
            raise limits.PastLimit(message, file=name, depth=limits.DEEPEST_JSON)
        if depth <= 0:
            break
    try:
        # Numbers stay text, as in a table, so that one of 5,000 digits spoils only its own row.
        return json.loads(text, strict=False, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        message = gettext_noop("%(file)s is not valid JSON at line %(line)s. Export it again.")
        raise FileError(message, file=name, line=error.lineno) from None


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def verbatim_at(value: Any, *path: str) -> str:
    found = at(value, *path)
    return UNSTORABLE.sub("", found) if isinstance(found, str) else ""


def text_at(value: Any, *path: str) -> str:
    return tidy(verbatim_at(value, *path))


def list_at(value: Any, key: str) -> list[Any]:
    found = at(value, key)
    return found if isinstance(found, list) else []


def texts_at(value: Any, key: str) -> list[str]:
    return [UNSTORABLE.sub("", item) for item in list_at(value, key) if isinstance(item, str)]


def date_order(document: Any, answers: Answers) -> str:
    return answers.order_of(_dates_in(document))


def _dates_in(value: Any) -> Iterator[str]:
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            yield from _dates_in(item)
        elif isinstance(item, str) and isinstance(key, str) and key.endswith(("_at", "date")):
            yield item
