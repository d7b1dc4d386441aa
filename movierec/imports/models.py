from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import Job, JobState
from movierec.imports.formats.entries import CHOICES, Activity, Note, QuestionKind
from movierec.imports.formats.registry import FORMATS, Format
from movierec.lists.models import NamedList
from movierec.movies.facts import Facts, imdb_const
from movierec.movies.models import Movie


class ImportStatus(models.TextChoices):
    """A job's states, and those that only an import has."""

    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Importing")
    ASKING = "asking", _("Needs an answer")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")
    UNDOING = "undoing", _("Undoing")
    UNDONE = "undone", _("Undone")


class Import(Job):
    """One uploaded file, or one delivery from a media server.

    The job runs again after a question is answered, to overwrite ratings, and to undo it.
    """

    task = "movierec.imports.tasks.run_import"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "imports")
    name = models.CharField(max_length=200)
    language = models.CharField(max_length=10)  # for the messages that a worker writes
    answers = models.JSONField(default=dict)
    asked = models.CharField(max_length=10, choices=QuestionKind, blank=True)
    doubt = models.TextField(blank=True)
    preview = models.JSONField(default=dict)  # the question's own `choices`, or its `columns`
    undo = models.BooleanField(default=False)
    # The member chose the file's ratings over their own, even where those are no older.
    overwrite = models.BooleanField(default=False)

    source = models.CharField(max_length=10, blank=True)  # the name of its format
    scale = models.PositiveSmallIntegerField(null=True)
    totals = models.JSONField(default=dict)  # how many ratings, viewings and so on it saved
    unused = models.JSONField(default=list)  # names of the files that were not imported
    unused_columns = models.JSONField(default=list)
    muted = models.JSONField(default=list)  # ids of the `MutedFeature` rows that it made
    # The clubs, follows and other parts of an archive that only the member can set up again.
    not_restored = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def format(self) -> Format | None:
        """None until the file has been read."""
        return FORMATS.get(self.source)

    @property
    def status(self) -> ImportStatus:
        if self.undo and self.state != JobState.FAILED:
            return ImportStatus.UNDOING if self.unfinished else ImportStatus.UNDONE
        if self.asked and self.state == JobState.DONE:
            return ImportStatus.ASKING
        if self.state == JobState.QUEUED and self.stage:  # It is between two turns.
            return ImportStatus.RUNNING
        return ImportStatus(self.state)

    @property
    def badge(self) -> str:
        """The job state whose colour its status shows in."""
        return {ImportStatus.ASKING: "queued", ImportStatus.UNDONE: "cancelled"}.get(
            self.status, self.state
        )

    @property
    def choices(self) -> list[tuple[Any, Any]]:
        usual = CHOICES.get(QuestionKind(self.asked)) if self.asked else None
        return usual or [(choice, choice) for choice in self.preview.get("choices", [])]

    def kept_rows(self) -> "models.QuerySet[ImportRow]":
        """The rows whose rating was not saved, because the member's own is no older."""
        return self.rows.filter(note=Note.KEPT, movie__isnull=False)


class Upload(models.Model):
    """The file itself, until it has been read. Workers share no folder with the web server."""

    job = models.OneToOneField(Import, models.CASCADE, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.job_id)


class PendingBatch(models.Model):
    """Entries that have been read and not yet saved. See `pending`."""

    job = models.ForeignKey(Import, models.CASCADE, "pending")
    entries = models.JSONField(default=list)
    muted = models.JSONField(default=list)  # the kind and name of each feature to switch off
    lists = models.JSONField(default=list)  # the `ListDetails` of each list to make

    def __str__(self) -> str:
        return str(self.job_id)


class ImportedList(models.Model):
    """Which of the member's lists a list in the file went to."""

    job = models.ForeignKey(Import, models.CASCADE, "lists")
    key = models.TextField()  # `ListDetails.key`
    movie_list = models.ForeignKey(NamedList, models.SET_NULL, "+", null=True)
    # What `present` was when the import made the list. It is empty if the list was there already.
    saved = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.key

    @property
    def present(self) -> list[str]:
        made = self.movie_list
        return [made.name, made.description, made.visibility] if made else []

    @property
    def changed(self) -> bool:
        """Whether the member has since renamed, described, shared or reordered its list."""
        arranged = bool(self.movie_list and self.movie_list.arranged)
        return bool(self.saved) and (self.saved != self.present or arranged)


class Outcome(models.TextChoices):
    MATCHED = "matched", _("Matched")
    ADDED = "added", _("Added")
    AMBIGUOUS = "ambiguous", _("To settle")
    SKIPPED = "skipped", _("Skipped")


class ActivityField(models.Field):
    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, *args: object) -> Activity:
        return Activity.parse(value)

    def to_python(self, value: Any) -> Activity:
        return value if isinstance(value, Activity) else Activity.parse(value)

    def get_prep_value(self, value: Any) -> str:
        return str(value)


SaidField = models.TextField  # Migration 0001 names this as the type of three text columns.


class ImportRow(models.Model):
    """One film of an import, or one unusable line: what the file holds and what came of it."""

    job = models.ForeignKey(Import, models.CASCADE, "rows", db_index=False)
    file = models.CharField(max_length=200)
    line = models.PositiveIntegerField()
    key = models.TextField()  # `ImportEntry.key`
    title = models.CharField(max_length=300, blank=True)
    original_title = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    imdb_id = models.PositiveIntegerField(null=True)
    tmdb_id = models.PositiveIntegerField(null=True)
    activity = ActivityField(default=Activity)

    outcome = models.CharField(max_length=9, choices=Outcome)
    note = models.CharField(max_length=12, choices=Note, blank=True)
    detail = models.CharField(max_length=300, blank=True)
    movie = models.ForeignKey(Movie, models.SET_NULL, "+", null=True)
    candidates = models.JSONField(default=list)  # ids of the films that an ambiguous row may be
    # Matched by something less than an id or the very title and year, so worth a look.
    loose = models.BooleanField(default=False)
    # For taking it back: what it saved, and the rating that it replaced. See `ledger`.
    saved = ActivityField(default=Activity)
    replaced = ActivityField(default=Activity)

    class Meta:
        indexes = [models.Index(fields=["job", "outcome", "-loose", "id"], name="import_report")]

    def __str__(self) -> str:
        if not self.title and self.imdb_id:
            return imdb_const(self.imdb_id)
        if not self.title and self.tmdb_id:
            return f"TMDB {self.tmdb_id}"
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def place(self) -> str:
        """Where in its file it stands."""
        if not self.file or self.file.lower().endswith((".json", ".xml", ".rss")):
            return gettext("entry %(number)d") % {"number": self.line}
        return gettext("line %(number)d") % {"number": self.line}

    @property
    def stars(self) -> float | None:
        return self.activity.score.half_stars / 2 if self.activity.score else None

    @property
    def film(self) -> Facts:
        others = [self.original_title] if self.original_title else []
        return Facts(self.title, self.year, others, imdb_id=self.imdb_id, tmdb_id=self.tmdb_id)


class FollowedDiary(Job):
    """A member's diary on Letterboxd. As a job, it is the latest reading of its feed."""

    task = "movierec.imports.tasks.read_diary"

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=30)
    # Each entry's id, and how it stood when it was last read. See `following`.
    delivered = models.JSONField(default=list)
    read_at = models.DateTimeField(null=True)
    missed_at = models.DateTimeField(null=True)  # when it last found that it may have missed some

    def __str__(self) -> str:
        return self.name
