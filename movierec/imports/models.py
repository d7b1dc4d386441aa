from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from movierec.core.jobs.models import Job, JobState
from movierec.imports.formats.entries import CHOICES, Asked, Note, Said, Source
from movierec.movies.facts import Facts
from movierec.movies.models import Movie


class Status(models.TextChoices):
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
    """One uploaded file. The job runs again after a question is answered, and to undo it."""

    task = "movierec.imports.tasks.run_import"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "imports")
    name = models.CharField(max_length=200)
    language = models.CharField(max_length=10)  # for the messages that a worker writes
    answers = models.JSONField(default=dict)
    asked = models.CharField(max_length=10, choices=Asked, blank=True)
    doubt = models.TextField(blank=True)
    undo = models.BooleanField(default=False)

    source = models.CharField(max_length=10, choices=Source, blank=True)
    scale = models.PositiveSmallIntegerField(null=True)
    totals = models.JSONField(default=dict)  # how many ratings, viewings, … the file holds
    unused = models.JSONField(default=list)  # names of what else it holds
    muted = models.JSONField(default=list)  # ids of the `MutedFeature` rows that it made

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def status(self) -> Status:
        if self.undo and self.state != JobState.FAILED:
            return Status.UNDOING if self.unfinished else Status.UNDONE
        if self.asked and self.state == JobState.DONE:
            return Status.ASKING
        return Status(self.state)

    @property
    def badge(self) -> str:
        """The job state whose colour its status shows in."""
        return {Status.ASKING: "queued", Status.UNDONE: "cancelled"}.get(self.status, self.state)

    @property
    def choices(self) -> list[tuple[Any, Any]]:
        return CHOICES[Asked(self.asked)] if self.asked else []


class Upload(models.Model):
    """The file itself, until it has been read. Workers share no folder with the web server."""

    job = models.OneToOneField(Import, models.CASCADE, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.job_id)


class Outcome(models.TextChoices):
    MATCHED = "matched", _("Matched")
    ADDED = "added", _("Added")
    AMBIGUOUS = "ambiguous", _("To settle")
    SKIPPED = "skipped", _("Skipped")


class SaidField(models.Field):
    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, *args: object) -> Said:
        return Said.parse(value)

    def to_python(self, value: Any) -> Said:
        return value if isinstance(value, Said) else Said.parse(value)

    def get_prep_value(self, value: Any) -> str:
        return str(value)


class ImportRow(models.Model):
    """One film of an import, or one unusable line: what the file said and what came of it."""

    job = models.ForeignKey(Import, models.CASCADE, "rows", db_index=False)
    file = models.CharField(max_length=200)
    line = models.PositiveIntegerField()
    key = models.TextField()  # `Entry.key`
    title = models.CharField(max_length=300, blank=True)
    original_title = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    imdb_id = models.PositiveIntegerField(null=True)
    tmdb_id = models.PositiveIntegerField(null=True)
    said = SaidField(default=Said)

    outcome = models.CharField(max_length=9, choices=Outcome)
    note = models.CharField(max_length=12, choices=Note, blank=True)
    detail = models.CharField(max_length=300, blank=True)
    movie = models.ForeignKey(Movie, models.SET_NULL, "+", null=True)
    candidates = models.JSONField(default=list)  # ids of the films that an ambiguous row may be
    # Matched by something less than an id or the very title and year, so worth a look.
    loose = models.BooleanField(default=False)
    # For taking it back: what it wrote, and the rating that gave way. See `ledger`.
    wrote = SaidField(default=Said)
    replaced = SaidField(default=Said)

    class Meta:
        indexes = [models.Index(fields=["job", "outcome", "-loose", "id"], name="import_report")]

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def place(self) -> str:
        """Where in its file it stands."""
        if self.file.lower().endswith(".json"):
            return gettext("entry %(number)d") % {"number": self.line}
        return gettext("line %(number)d") % {"number": self.line}

    @property
    def stars(self) -> float | None:
        return self.said.score.half_stars / 2 if self.said.score else None

    @property
    def film(self) -> Facts:
        others = [self.original_title] if self.original_title else []
        return Facts(self.title, self.year, others, imdb_id=self.imdb_id, tmdb_id=self.tmdb_id)
