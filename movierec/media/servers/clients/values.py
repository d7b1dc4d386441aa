"""What a server says of a film, and tolerant readers for the values in its replies and events."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime

from django.utils import timezone
from django.utils.dateparse import parse_datetime

from movierec.core.files.text import tidy
from movierec.movies.facts import Facts

_REMOTE_ID = re.compile(r"[\w-]{1,100}", re.ASCII)
_NUMBER = re.compile(r"[0-9]{1,18}(\.[0-9]+)?")


@dataclass(frozen=True)
class RemoteFilm:
    """A film on a server, and what one account has done with it. Times are 0 when unknown."""

    remote_id: str
    facts: Facts
    poster: str = ""
    watched: bool = False
    watched_at: int = 0
    half_stars: int | None = None
    rated_at: int = 0
    ticked: bool = False  # It was marked as played at that time, and watched who knows when.
    # Jellyfin and Emby list a rewatch that was given up at once just like a finished one.
    maybe_unfinished: bool = False


def text(value: object) -> str:
    return tidy(value.encode(errors="replace").decode()) if isinstance(value, str) else ""


def number(value: object) -> float:
    """A positive number, which a webhook's template may have written as text, or else 0."""
    return float(str(value)) if _NUMBER.fullmatch(str(value)) else 0


def flag(value: object) -> bool:
    return str(value).lower() in ("true", "1")


def remote_id(value: object) -> str:
    """An id that is safe to put in an address. Raises ValueError for anything else."""
    if not isinstance(value, str | int) or not _REMOTE_ID.fullmatch(str(value)):
        raise ValueError("Not an id")
    return str(value)


def catalogue_id(value: object) -> int | None:
    """The number in an IMDb or TMDB id."""
    return int(number(str(value).removeprefix("tt"))) or None


def half_stars(out_of_ten: object) -> int | None:
    rating = number(out_of_ten)
    return max(1, int(rating + 0.5)) if 0 < rating <= 10 else None


def day(value: object) -> date | None:
    try:
        return date.fromisoformat(text(value)[:10])
    except ValueError:
        return None


def unix_time(value: object) -> int:
    """From Unix seconds or ISO text. A time in the future, from a wrong clock, counts as now."""
    try:
        moment = parse_datetime(value) if isinstance(value, str) and "-" in value else None
    except ValueError:
        return 0
    seconds = _in_utc(moment).timestamp() if moment else number(value)
    return int(max(0, min(seconds, timezone.now().timestamp())))


def _in_utc(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
