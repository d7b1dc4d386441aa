"""Netflix's two files. Both name a film by its title alone, in the account's language."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.utils.dateparse import parse_duration
from django.utils.translation import gettext as _

from movierec.core.files.tables import column_name
from movierec.imports.formats import title_types
from movierec.imports.formats.dates import read_moment, seconds
from movierec.imports.formats.entries import AmbiguousFile, ImportEntry, Note, QuestionKind
from movierec.imports.formats.sheets import Cells, Sheet

SHORTEST_VIEWING = timedelta(minutes=30)
LONGEST_BREAK = timedelta(days=7)  # between two sittings of one viewing
MOST_PROFILES = 20


class NetflixSheet(Sheet):
    titles_alone = True

    @cached_property
    def is_list(self) -> bool:
        return False

    @cached_property
    def title_notes(self) -> dict[str, Note]:
        return dict.fromkeys(title_types.episodes(self.column("title")), Note.EPISODE)


class ViewingHistory(NetflixSheet):
    """One profile's titles and days."""

    signature = "title date"

    def is_recognised(self) -> bool:
        """Its two columns could be anyone's, so its name or its episodes must show it too."""
        return self.columns.keys() == {"title", "date"} and (
            "viewinghistory" in column_name(self.name)
            or "netflix" in self.name.casefold()
            or any(map(title_types.names_a_season, self.column("title")))
        )

    def dates(self, entry: ImportEntry, cells: Cells) -> tuple[date | None, date | None]:
        logged, _watched = super().dates(entry, cells)
        return logged, logged


@dataclass
class _Viewing:
    row: tuple[int, Cells]  # of its last sitting
    time: float
    length: timedelta


class ViewingActivity(NetflixSheet):
    """Every sitting of every profile, from the account's personal data."""

    signature = "profilename starttime duration title"
    special = {
        "watched": "starttime",
        "profile": "profilename",
        "duration": "duration",
        "extra": "supplementalvideotype",
    }
    ignored = "attributes devicetype bookmark latestbookmark country"

    def __post_init__(self) -> None:
        """Keep one row for each of the member's viewings."""
        profile = self._profile()
        sittings = []
        for line, cells in self.rows:
            if cells.get("profile") == profile and "extra" not in cells:
                cells["watched"] = f"{cells.get('watched', '')} UTC"
                time = seconds(read_moment(cells["watched"], self.date_order))
                length = parse_duration(cells.get("duration", "")[:12]) or timedelta()
                sittings.append(_Viewing((line, cells), time, length))
        viewings: dict[str, list[_Viewing]] = defaultdict(list)
        for sitting in sorted(sittings, key=lambda each: each.time):
            earlier = viewings[sitting.row[1].get("title", "")]
            if earlier and sitting.time - earlier[-1].time <= LONGEST_BREAK.total_seconds():
                sitting.length += earlier.pop().length
            earlier.append(sitting)
        kept = [v.row for some in viewings.values() for v in some if v.length >= SHORTEST_VIEWING]
        self.rows[:] = sorted([*kept, *(row for row in self.rows if "unreadable" in row[1])])

    def _profile(self) -> str | None:
        profiles = sorted(set(self.column("profile")))[:MOST_PROFILES]
        if not self.answers.profile and len(profiles) < 2:
            return next(iter(profiles), None)
        for profile in profiles:
            if profile.casefold() == (self.answers.profile or "").casefold():
                return profile
        message = _("%(file)s holds what several profiles watched.") % {"file": self.name}
        raise AmbiguousFile(QuestionKind.PROFILE, message, {"choices": profiles})
