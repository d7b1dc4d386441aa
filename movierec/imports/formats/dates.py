"""Dates as exports and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta

from dateutil import parser
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.imports.formats.entries import AmbiguousFile, QuestionKind
from movierec.movies.titles import YEARS

YEAR_LAST = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)", re.ASCII)
SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?", re.ASCII)
EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|\d{12,13}", re.ASCII)
SERIAL_ZERO = datetime.fromisoformat("1899-12-30")
UNLIKE_DEFAULTS = [datetime.fromisoformat("1804-01-01"), datetime.fromisoformat("1808-03-03")]


def evident_order(texts: Iterable[str]) -> str:
    """Whether a file's dates put the day (dmy) or the month first. Asks where that matters."""
    doubtful = ""
    votes = {"dmy": 0, "mdy": 0}
    for match in filter(None, map(YEAR_LAST.match, texts)):
        first, second = int(match[1]), int(match[3])
        if min(first, second) <= 12 < max(first, second) <= 31:
            votes["dmy" if first > 12 else "mdy"] += 1
        elif first != second and max(first, second) <= 12:
            doubtful = doubtful or match[0]
    if doubtful and bool(votes["dmy"]) == bool(votes["mdy"]):
        message = _("A date like %(date)s can be read with the day or the month first.")
        raise AmbiguousFile(QuestionKind.DATE_ORDER, message % {"date": doubtful[:30]})
    return max(votes, key=votes.__getitem__)


def read_moment(text: str, order: str) -> date | None:
    """A date, or an aware datetime where the time is given. None if unreadable or yet to come."""
    try:
        moment = _parse(unicodedata.normalize("NFKC", text[:60]).strip(), order)
        if moment.year not in YEARS:
            return None
        if not moment.tzinfo and moment.time() == time.min:
            # Tomorrow has begun somewhere.
            return moment.date() if moment.date() <= timezone.now().date() + timedelta(1) else None
        moment = moment if moment.tzinfo else timezone.make_aware(moment)
        return moment if moment <= timezone.now() + timedelta(hours=14) else None
    except (ValueError, ArithmeticError):
        return None


def seconds(moment: date | None) -> float:
    """Unix time, with a date at its UTC midnight, or 0 for unknown."""
    if moment is None:
        return 0
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time.min, UTC)
    return max(0, moment.timestamp())


def from_seconds(unix_time: float) -> datetime:
    return datetime.fromtimestamp(unix_time, UTC)


def day_of(moment: date) -> date:
    return timezone.localdate(moment) if isinstance(moment, datetime) else moment


def _parse(text: str, order: str) -> datetime:
    if SERIAL.fullmatch(text):
        return SERIAL_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if match := YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if month > 12 or (order == "mdy" and day <= 12):
            day, month = month, day
        if year < 100:
            year += 2000 if year <= timezone.now().year % 100 else 1900
        text = f"{year}-{month:02}-{day:02}{match[5]}"
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        # dateutil fills in what is missing. Two defaults show up a partial date like "May 2019".
        one, other = (parser.parse(text, default=default) for default in UNLIKE_DEFAULTS)
        if one != other:
            raise
        return one
