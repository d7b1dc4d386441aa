"""Keeping text in a CSV from running as a formula when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable
from typing import Any

# Apostrophes in front count too, so that text which looks escaped still reads back as itself.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?([eE][+-]?\d+)?", re.ASCII)


def escape(text: str) -> str:
    """Put an apostrophe before text that could run, and leave all other text alone."""
    return f"'{text}" if _could_run(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _could_run(text[1:]) else text


def write_rows(out: Any, rows: Iterable[Iterable[object]]) -> None:
    """Write CSV to anything with a `write` method, with its text cells escaped."""
    csv.writer(out).writerows(
        [escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def _could_run(text: str) -> bool:
    return bool(FORMULA.match(text)) and not NEGATIVE_NUMBER.fullmatch(text)
