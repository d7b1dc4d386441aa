"""What every format is read into."""

import json
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from movierec.ratings.bulk import Score


class Source(models.TextChoices):
    LETTERBOXD = "letterboxd", "Letterboxd"
    IMDB = "imdb", "IMDb"
    MOVIELENS = "movielens", "MovieLens"
    TRAKT = "trakt", "Trakt"
    CRITICKER = "criticker", "Criticker"
    MOVIEREC = "movierec", "movierec"
    SHEET = "sheet", _("Spreadsheet")


class Note(models.TextChoices):
    """Why a row was skipped, or what a member should know about one that was not."""

    NOT_A_FILM = "not_a_film", _("This is television or something else that is not a film.")
    UNKNOWN_TYPE = "unknown_type", _("We can’t tell whether this is a film.")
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
    LEFT_OUT = "left_out", _("You left this one out.")


class Asked(models.TextChoices):
    """What a file can leave in doubt. Each is a field of `Answers`."""

    SCALE = "scale", _("What are these ratings out of?")
    DATE_ORDER = "date_order", _("Which comes first in these dates?")
    MEANING = "meaning", _("What is this a list of?")


CHOICES: dict[Asked, list[tuple[Any, Any]]] = {
    Asked.SCALE: [
        (5, _("Out of 5")),
        (10, _("Out of 10")),
        (20, _("Out of 20")),
        (100, _("Out of 100")),
    ],
    Asked.DATE_ORDER: [("dmy", _("The day")), ("mdy", _("The month"))],
    Asked.MEANING: [("seen", _("Films I have seen")), ("watchlist", _("Films I want to see"))],
}


@dataclass(frozen=True)
class Answers:
    scale: int | None = None
    date_order: str | None = None
    meaning: str | None = None


class Question(Exception):
    """The file can be read in more than one way. The message says what is in doubt."""

    def __init__(self, asked: Asked, message: str) -> None:
        super().__init__(message)
        self.asked = asked


class Unrecognised(Exception):
    """The file holds no films in a layout that we know."""


class Review(NamedTuple):
    body: str
    time: float = 0
    spoiler: bool = False


@dataclass(slots=True)
class Said:
    """What a member has said of one film. Times are Unix seconds, and 0 when unknown."""

    score: Score | None = None
    viewings: dict[str, bool] = field(default_factory=dict)  # ISO date: was it a rewatch
    marks: dict[str, float] = field(default_factory=dict)  # kind of mark: when it was made
    reviews: list[Review] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.score or self.viewings or self.marks or self.reviews)

    def __str__(self) -> str:
        """As the database and backups hold it."""
        return json.dumps([self.score, self.viewings, self.marks, self.reviews]) if self else ""

    @classmethod
    def parse(cls, text: str) -> Self:
        score, viewings, marks, reviews = json.loads(text) if text else (None, {}, {}, [])
        return cls(score and Score(*score), viewings, marks, [Review(*r) for r in reviews])

    def add_viewing(self, day: date, rewatch: bool = False) -> None:
        self.viewings[day.isoformat()] = rewatch


@dataclass(slots=True)
class Entry:
    """One row of a file or, once gathered, all the rows about one film."""

    file: str
    line: int
    title: str = ""
    original_title: str = ""
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    said: Said = field(default_factory=Said)
    # Seen for certain. That becomes a mark only if no row rates the film.
    watched: bool = False
    # A diary's rating belongs to one viewing, and gives way to a list of present ratings.
    from_diary: bool = False
    # The file's own name for the film, where that tells namesakes apart.
    own_id: str = ""
    namesake: int = 0  # how many other films of its file were named just like it
    note: Note | None = None
    detail: str = ""  # the value that the note is about

    def remark(self, note: Note, detail: object = "") -> None:
        if not self.unusable:
            self.note, self.detail = note, str(detail)[:300]

    @property
    def unusable(self) -> bool:
        return self.note in UNUSABLE

    @property
    def key(self) -> str:
        """The same for every row, in any of a member's files, that names a film this way."""
        if self.imdb_id:
            return f"{self.namesake} imdb {self.imdb_id}"
        if self.tmdb_id:
            return f"{self.namesake} tmdb {self.tmdb_id} {self.title.casefold()}"
        return f"{self.namesake} {self.year} {self.title.casefold()}"


UNUSABLE = {
    Note.BAD_ROW,
    Note.BAD_FILE,
    Note.NO_TITLE,
    Note.NO_RATING,
    Note.BAD_RATING,
    Note.BAD_YEAR,
}


@dataclass
class Reading:
    """What a file or a whole zip holds."""

    source: Source
    entries: list[Entry]
    scale: int | None = None
    muted: list[tuple[str, str]] = field(default_factory=list)  # each feature's kind and name
    unused: list[str] = field(default_factory=list)  # files that are no part of a film history
