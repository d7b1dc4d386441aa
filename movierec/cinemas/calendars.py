"""Reading a cinema's programme from its iCalendar text."""

import html
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from math import prod
from typing import Any, NamedTuple

import icalendar
import recurring_ical_events
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.cinemas.models import LONGEST_ADDRESS
from movierec.cinemas.positions import Position, read_position
from movierec.core.files.text import tidy
from movierec.movies.facts import LONGEST_TITLE

MOST_SCREENINGS = 10_000
MOST_REPEATS_A_DAY = 24
WINDOW, WINDOWS = timedelta(days=50), 8  # Repeats are unfolded a window at a time.
LONGEST_DESCRIPTION = 2000

_CANCELLED = re.compile(r"^\W*(cancell?ed|postponed)\s*[-–:\])*!]|[-–(\[]\s*cancell?ed\W*$", re.I)
_LINK = re.compile(r"https?://[^\s<>\"\\]+")
_TRAILER = re.compile(r"youtu\.?be|vimeo\.|imdb\.|themoviedb\.|letterboxd\.", re.I)
_BOOKING = re.compile("ticket|book", re.I)


class Event(NamedTuple):
    title: str
    starts_at: datetime
    has_time: bool
    description: str
    url: str


class Programme(NamedTuple):
    events: list[Event]  # Those that are to come, and not cancelled.
    position: Position | None
    cancelled: int  # How many more were to come.


def read_calendar(text: str, cinema_name: str) -> Programme:
    """Raises ValidationError. A time with no zone is in the calendar's, or else in the site's."""
    try:
        calendars = icalendar.Calendar.from_ical(text.strip().encode(), multiple=True)
        (calendar,) = calendars
        if calendar.name != "VCALENDAR":
            raise ValueError
        position = next(filter(None, map(_position, calendar.walk("VEVENT"))), None)
        venues = [cinema_name, _text(calendar, "X-WR-CALNAME")]
        events: dict[tuple[str, datetime], Event] = {}
        cancelled = 0
        for item in _coming(calendar):
            event = _event(item, venues)
            if _text(item, "STATUS").upper() == "CANCELLED" or _CANCELLED.search(event.title):
                cancelled += 1
            elif event.title:
                events.setdefault(event[:2], event)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise ValidationError(_("That is not an iCalendar file, or it is damaged.")) from None
    return Programme(sorted(events.values()), position, cancelled)


def _coming(calendar: Any) -> list[Any]:
    usable = []
    for part in calendar.subcomponents:
        if part.name != "VEVENT" or _start(part):
            usable.append(part)
            _refuse_dense_repeats(part)
    calendar.subcomponents = usable
    query = recurring_ical_events.of(calendar, skip_bad_series=True)
    now, found = timezone.localtime(), []
    for n in range(WINDOWS):
        found += query.between(now + n * WINDOW, now + (n + 1) * WINDOW)
        if len(found) > MOST_SCREENINGS:
            raise _too_many()
    return [item for item in found if _is_coming(_start(item), now)]


def _start(item: Any) -> Any:
    """A date, a datetime, or None where it can't be read."""
    with suppress(ValueError, KeyError, AttributeError):
        if isinstance(start := item["DTSTART"].dt, date):
            return start
    return None


def _is_coming(start: date, now: datetime) -> bool:
    return _aware(start) > now if isinstance(start, datetime) else start >= now.date()


def _aware(start: date) -> datetime:
    moment = start if isinstance(start, datetime) else datetime.combine(start, time.min)
    return (moment if moment.tzinfo else timezone.make_aware(moment)).astimezone(UTC)


def _refuse_dense_repeats(item: Any) -> None:
    rules = item.get("RRULE", [])
    for rule in rules if isinstance(rules, list) else [rules]:
        if isinstance(rule, icalendar.vRecur):
            a_day = prod(len(rule.get(f"BY{unit}", "1")) for unit in ("HOUR", "MINUTE", "SECOND"))
            if a_day > MOST_REPEATS_A_DAY or {"SECONDLY", "MINUTELY"} & set(rule.get("FREQ", [])):
                raise _too_many()


def _too_many() -> ValidationError:
    message = _("A calendar can have %(count)s coming screenings.")
    return ValidationError(message % {"count": f"{MOST_SCREENINGS:,}"})


def _event(item: Any, venues: list[str]) -> Event:
    description = _text(item, "DESCRIPTION").replace("\\n", "\n")
    links = [link.rstrip(".,)") for link in _LINK.findall(description) if not _TRAILER.search(link)]
    links = [*_LINK.findall(_text(item, "URL")), *filter(_BOOKING.search, links), *links]
    place = re.split("[,\n]", _text(item, "LOCATION"))[0]
    title = " ".join(html.unescape(_text(item, "SUMMARY")).split())
    for venue in filter(None, [*venues, place.strip()]):
        title = re.sub(rf"\s(?:[-–|@]|at)\s{re.escape(venue)}$", "", title, flags=re.I)
    return Event(
        tidy(title)[:LONGEST_TITLE],
        _aware(_start(item)),
        isinstance(_start(item), datetime),
        description[:LONGEST_DESCRIPTION],
        next((link for link in links if len(link) <= LONGEST_ADDRESS), ""),
    )


def _text(item: Any, name: str) -> str:
    value = item.get(name, "")
    return tidy(str(value[0] if isinstance(value, list) else value))


def _position(item: Any) -> Position | None:
    with suppress(ValidationError, ValueError, KeyError, AttributeError):
        return read_position(f"{item['GEO'].latitude:f},{item['GEO'].longitude:f}")
    return None
