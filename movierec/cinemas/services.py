"""Adding a cinema, and keeping its programme current."""

import io
from datetime import timedelta
from typing import IO, TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.cinemas.models import LONGEST_ADDRESS, LONGEST_NAME, Cinema, Screening
from movierec.cinemas.positions import read_position
from movierec.core import http
from movierec.core.files.errors import FileError
from movierec.core.files.text import open_text, tidy
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.movies.matching.listings import Listing, match_listings
from movierec.movies.services import lock_current

if TYPE_CHECKING:
    from movierec.cinemas.calendars import Programme

LARGEST_CALENDAR = 5 * 2**20
READ_EVERY = timedelta(days=1)


def add_cinema(
    *, name: str, address: str = "", file: IO[bytes] | None = None, at: str = ""
) -> Cinema:
    """Read the calendar now. A cinema of the same name gets this calendar in place of its own."""
    name, address = " ".join(tidy(name).split()), tidy(address)
    if not 0 < len(name) <= LONGEST_NAME:
        message = _("Give it a name of up to %(count)s characters.") % {"count": LONGEST_NAME}
        raise ValidationError(message)
    if address.lower().startswith("webcal://"):
        address = "https://" + address.partition("://")[2]
    is_web = address.lower().startswith(("http://", "https://")) and len(address) <= LONGEST_ADDRESS
    if bool(address) == bool(file) or (address and not is_web):
        raise ValidationError(_("Give either the calendar’s web address or its file."))
    position = read_position(at) if at.strip() else None
    text = _text(file.read(LARGEST_CALENDAR + 1)) if file else _fetch(address)
    programme = _parse(text, name)
    known = next((c for c in Cinema.objects.all() if c.name.casefold() == name.casefold()), None)
    place = position or programme.position or (known and (known.latitude, known.longitude))
    if not place:
        raise ValidationError(_("The calendar doesn’t say where the cinema is. Give its position."))
    fields = {"address": address, "calendar": "" if address else text}
    with transaction.atomic():
        cinema, _new = Cinema.objects.update_or_create(
            name=known.name if known else name,
            defaults={**fields, "latitude": place[0], "longitude": place[1]},
        )
        try:
            _store(cinema, programme)
        except jobs.JobFailed as empty:
            cinema.state, cinema.error = JobState.FAILED, str(empty)
        else:
            cinema.state, cinema.error = JobState.DONE, ""
        cinema.finished_at = timezone.now()
        cinema.save(update_fields=["state", "error", "finished_at"])
    return cinema


def read_again(cinema: Cinema, progress: jobs.Progress) -> None:
    """A calendar that fails leaves the programme as it was."""
    try:
        programme = _parse(cinema.calendar or _fetch(cinema.address), cinema.name)
    except ValidationError as error:
        raise jobs.JobFailed(" ".join(error.messages)) from None
    with transaction.atomic():
        progress("", 1)  # It stops here if the cinema has been removed or replaced meanwhile.
        _store(cinema, programme)


def read_due_calendars() -> None:
    ended = Cinema.objects.defer("calendar").exclude(state__in=UNFINISHED)
    jobs.retry(ended.filter(read_at__lt=timezone.now() - READ_EVERY))


def _fetch(address: str) -> str:
    try:
        return _text(http.fetch(address, LARGEST_CALENDAR))
    except http.ServiceError as error:
        raise ValidationError(str(error)) from None


def _text(content: bytes) -> str:
    if len(content) > LARGEST_CALENDAR:
        message = _("A calendar can be %(size)s MB at most.")
        raise ValidationError(message % {"size": LARGEST_CALENDAR // 2**20})
    unfolded = io.BytesIO(content.replace(b"\r\n ", b""))  # A fold may split a character.
    try:
        return open_text(unfolded, "").read().replace("\0", "")
    except (FileError, UnicodeError):
        raise ValidationError(_("That is not an iCalendar file, or it is damaged.")) from None


def _parse(text: str, name: str) -> "Programme":
    from movierec.cinemas.calendars import read_calendar  # Its libraries are slow to import.

    return read_calendar(text, name)


def _store(cinema: Cinema, programme: "Programme") -> None:
    if not (programme.events or programme.cancelled):
        raise jobs.JobFailed(_("The calendar has no coming screenings."))
    listings = [Listing(e.title, e.description, e.starts_at.year) for e in programme.events]
    films = match_listings(listings)
    current = lock_current({pk for pk in films if pk})
    cinema.screenings.all().delete()
    Screening.objects.bulk_create(
        Screening(
            cinema=cinema,
            title=event.title,
            movie_id=current.get(film or 0),
            starts_at=event.starts_at,
            has_time=event.has_time,
            url=event.url,
        )
        for event, film in zip(programme.events, films, strict=True)
    )
    Cinema.objects.filter(pk=cinema.pk).update(read_at=timezone.now())
