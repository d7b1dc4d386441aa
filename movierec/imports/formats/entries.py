"""The entries that every format is read into, and that a media server can supply directly."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from movierec.core.files.dates import evident_order
from movierec.core.files.errors import BadValue
from movierec.imports.formats.limits import explain
from movierec.ratings.models import MarkKind
from movierec.ratings.precedence import Score


class Note(models.TextChoices):
    """Why a row was skipped, or what a member should know about one that was not."""

    NOT_A_FILM = "not_a_film", _("This is television or something else that is not a film.")
    UNKNOWN_TYPE = "unknown_type", _("We can’t tell whether this is a film.")
    EPISODE = "episode", _("This looks like an episode of a series.")
    UNFINISHED = "unfinished", _("The file says that you haven’t finished this film.")
    UNKNOWN_ID = "unknown_id", _("The catalogue has no film with this id.")
    BAD_ROW = "bad_row", _("This row can’t be read.")
    BAD_FILE = "bad_file", _("This file can’t be read.")
    NO_TITLE = "no_title", _("This row has no title.")
    NO_RATING = "no_rating", _("This row has no rating.")
    BAD_RATING = "bad_rating", _("This rating can’t be read, or is not on the scale.")
    BAD_YEAR = "bad_year", _("This year can’t be read.")
    BAD_DATE = "bad_date", _("A date can’t be read or lies in the future, so it was left out.")
    REPEATED = "repeated", _("The file rates this film more than once. The last rating counts.")
    NAMESAKE = "namesake", _("The file has another film with this title and year.")
    KEPT = "kept", _("Your rating here was kept, since the one in the file is no newer.")
    RATING_DAY = "rating_day", _("This date is the day of your rating, so it adds no diary entry.")
    LEFT_OUT = "left_out", _("You left this one out.")
    TAGS_UNDATED = "tags_undated", _("These tags were left out, since the row has no watched date.")
    TAGS_CUT = "tags_cut", _("There were too many tags, or one was too long, so some were cut.")
    NOTE_CUT = "note_cut", _("Its note on this list was too long, so the end was cut off.")
    SWALLOWED = (
        "swallowed",
        _("A quotation mark seems not to be closed, so these rows became part of its review."),
    )
    LIST_FULL = "list_full", _("There was no room for it on this list.")


class QuestionKind(models.TextChoices):
    """What a member can be asked about a file. Each is a field of `Answers`."""

    SCALE = "scale", _("What are these ratings out of?")
    DATE_ORDER = "date_order", _("Which comes first in these dates?")
    MEANING = "meaning", _("What is this a list of?")
    PROFILE = "profile", _("Which profile is yours?")
    COLUMNS = "columns", _("What does each column hold?")


OWN_LIST = "list"  # The one meaning of a file that is not a kind of mark.

CHOICES: dict[QuestionKind, list[tuple[Any, Any]]] = {
    QuestionKind.SCALE: [
        (5, _("Out of 5")),
        (10, _("Out of 10")),
        (20, _("Out of 20")),
        (100, _("Out of 100")),
    ],
    QuestionKind.DATE_ORDER: [("dmy", _("The day")), ("mdy", _("The month"))],
    QuestionKind.MEANING: [
        ("seen", _("Films I have seen")),
        ("watchlist", _("Films I want to see")),
        (MarkKind.LIKED.value, _("Films I like")),
        (OWN_LIST, _("A list of my own")),
    ],
}


@dataclass(frozen=True)
class Answers:
    scale: int | None = None
    date_order: str | None = None
    meaning: str | None = None
    profile: str | None = None
    columns: dict[str, str] | None = None  # By heading, a key of `columns.MEANINGS`.
    more_scales: Sequence[int] = ()  # `scale` is for the first sheet in doubt, and these follow.

    def order_of(self, dates: Iterable[str]) -> str:
        """Whether these put the day or the month first. It asks if they don't show that."""
        try:
            return self.date_order or evident_order(dates)
        except BadValue as doubt:
            raise AmbiguousFile(QuestionKind.DATE_ORDER, explain(doubt)) from None


class AmbiguousFile(Exception):
    """The file can be read in more than one way. The message says what is in doubt."""

    def __init__(
        self, asked: QuestionKind, message: str, preview: dict[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.asked, self.preview = asked, preview or {}


class Unrecognised(Exception):
    """The file holds no films in a layout that we know."""


class Review(NamedTuple):
    body: str
    time: float = 0
    spoiler: bool = False


class ListDetails(NamedTuple):
    """One of the member's own lists, without its films."""

    key: str  # The same for this list in every export from its source, even if it is renamed.
    name: str
    description: str = ""
    ordered: bool = True
    time: float = 0


class Listing(NamedTuple):
    """A film's place on one of the member's own lists."""

    position: int
    note: str = ""
    time: float = 0
    entry_id: int = 0  # once it is saved


@dataclass(slots=True)
class Activity:
    """A member's rating, viewings, marks and reviews of one film, and its places on their lists.

    Times are Unix seconds, and 0 when unknown. The database holds the fields in this order, so
    add any new one at the end, with a default.
    """

    score: Score | None = None
    viewings: dict[str, bool] = field(default_factory=dict)  # ISO date: was it a rewatch
    marks: dict[str, float] = field(default_factory=dict)  # kind of mark: when it was made
    reviews: list[Review] = field(default_factory=list)
    viewing_ids: dict[str, int] = field(default_factory=dict)  # ISO date: id, once it is saved
    # If saving it took the film off the watchlist: when the film had been put there.
    left_watchlist: float = 0
    tags: dict[str, list[str]] = field(default_factory=dict)  # ISO date: that viewing's tags
    lists: dict[str, Listing] = field(default_factory=dict)  # by `ListDetails.key`

    def __bool__(self) -> bool:
        history = self.score or self.viewings or self.marks or self.reviews
        return bool(history or self.left_watchlist or self.tags or self.lists)

    def __str__(self) -> str:
        """The form in which the database and backups hold it."""
        parts = [self.score, self.viewings, self.marks, self.reviews, self.viewing_ids]
        return json.dumps([*parts, self.left_watchlist, self.tags, self.lists]) if self else ""

    @classmethod
    def parse(cls, text: str) -> Self:
        if not text:
            return cls()
        score, viewings, marks, reviews, *rest = json.loads(text)
        found = cls(score and Score(*score), viewings, marks, [Review(*r) for r in reviews], *rest)
        found.lists = {key: Listing(*listing) for key, listing in found.lists.items()}
        return found

    def counts(self) -> Counter[str]:
        """How many it holds of each thing that an import's report counts."""
        counts = Counter(list(self.marks))
        counts.update(
            ratings=int(bool(self.score)), viewings=len(self.viewings), reviews=len(self.reviews)
        )
        counts.update(tagged=len(self.tags), list_entries=len(self.lists))
        return +counts

    def add_viewing(self, day: date, rewatch: bool = False) -> None:
        self.viewings[day.isoformat()] = rewatch


Said = str  # Migration 0001 names this as the default of three text columns.


@dataclass(slots=True)
class ImportEntry:
    """One row of a file or, once grouped, all the rows about one film."""

    file: str
    line: int
    title: str = ""
    original_title: str = ""
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    activity: Activity = field(default_factory=Activity)
    # The member has seen the film. That becomes a mark only if no row rates it.
    watched: bool = False
    # A diary's rating belongs to one viewing, and gives way to a list of present ratings.
    from_diary: bool = False
    # Our CSV of version 0.1 gave a rating's day as `WatchedDate` where there was no viewing.
    viewing_may_be_rating_day: bool = False
    # The file's own name for the film, where that tells namesakes apart.
    own_id: str = ""
    # Films that the file tells apart, but that share a title and year, are numbered from 0.
    namesake: int | None = None
    has_namesake: bool = False  # That holds too for those that only their ids tell apart.
    title_alone: bool = False  # Its source has no year or id, so it never adds a film.
    note: Note | None = None
    detail: str = ""  # the value that the note is about

    def add_note(self, note: Note, detail: object = "") -> None:
        if not self.unusable:
            self.note, self.detail = note, str(detail)[:300]

    @property
    def unusable(self) -> bool:
        return self.note in UNUSABLE

    @property
    def key(self) -> str:
        """The same for every row, in any of a member's files, that names a film this way."""
        number = self.namesake or 0
        if self.imdb_id:
            return f"{number} imdb {self.imdb_id}"
        # A series can have the title, year or TMDB id of a film.
        kind = "other " if self.note == Note.NOT_A_FILM else ""
        if self.tmdb_id:
            return f"{number} {kind}tmdb {self.tmdb_id} {self.title.casefold()}"
        return f"{number} {kind}{self.year} {self.title.casefold()}"


UNUSABLE = {
    Note.BAD_ROW,
    Note.BAD_FILE,
    Note.NO_TITLE,
    Note.NO_RATING,
    Note.BAD_RATING,
    Note.BAD_YEAR,
    Note.UNFINISHED,
}


@dataclass
class ImportData:
    """All that a file, a zip or a media server supplies for one import."""

    entries: list[ImportEntry]
    source: str = ""  # the name of its format in the registry
    scale: int | None = None
    muted: list[tuple[str, str]] = field(default_factory=list)  # each feature's kind and name
    unused: list[str] = field(default_factory=list)  # names of files that were not imported
    unused_columns: list[str] = field(default_factory=list)
    lists: list[ListDetails] = field(default_factory=list)
    # Trakt describes its lists in one file, and has each list's films in another.
    list_details: list[ListDetails] = field(default_factory=list)
    not_restored: dict[str, Any] = field(default_factory=dict)  # what an archive can't bring here
