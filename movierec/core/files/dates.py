"""Dates as exports and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from dateutil import parser

from movierec.core.files.errors import BadValue, gettext_noop

YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)", re.ASCII)
SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?", re.ASCII)
EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|\d{12,13}", re.ASCII)
SERIAL_ZERO = datetime.fromisoformat("1899-12-30")
UNLIKE_DEFAULTS = [datetime.fromisoformat("1804-01-01"), datetime.fromisoformat("1808-03-03")]


def evident_order(texts: Iterable[str]) -> str:
    """Whether a file's dates put the day (dmy) or the month first. Raises BadValue if in doubt."""
    doubtful = ""
    votes = {"dmy": 0, "mdy": 0}
    for match in filter(None, map(YEAR_LAST.match, texts)):
        first, second = int(match[1]), int(match[3])
        if min(first, second) <= 12 < max(first, second) <= 31:
            votes["dmy" if first > 12 else "mdy"] += 1
        elif first != second and max(first, second) <= 12:
            doubtful = doubtful or match[0]
    if doubtful and bool(votes["dmy"]) == bool(votes["mdy"]):
        message = gettext_noop("A date like %(date)s can be read with the day or the month first.")
        raise BadValue(message, date=doubtful[:30])
    return max(votes, key=votes.__getitem__)


def parse_moment(text: str, order: str) -> datetime:
    """Raises ValueError or ArithmeticError if it is no whole date."""
    text = unicodedata.normalize("NFKC", text[:60]).strip()
    if SERIAL.fullmatch(text):
        return SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if match := YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if month > 12 or (order == "mdy" and day <= 12):
            day, month = month, day
        if year < 100:
            year += 2000 if year <= datetime.now(UTC).year % 100 else 1900
        text = f"{year}-{month:02}-{day:02}{match[5]}"
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        # dateutil fills in what is missing. Two defaults show up a partial date like "May 2019".
        one, other = (parser.parse(text, default=default) for default in UNLIKE_DEFAULTS)
        if one != other:
            raise
        return one
