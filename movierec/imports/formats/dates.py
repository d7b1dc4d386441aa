"""The moments in a member's file, in the site's time zone."""

from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from movierec.core.files.dates import parse_moment

YEARS = range(1870, 2101)


def read_moment(text: str, order: str) -> date | None:
    """A date, or an aware datetime where the time is given. None if unreadable or yet to come."""
    try:
        moment = parse_moment(text, order)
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
