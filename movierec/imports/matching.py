"""Deciding what comes of each entry: which film it is, or why it is asked about or skipped."""

from collections.abc import Sequence

from django.db.models import Q

from movierec.imports.formats.entries import Activity, ImportEntry, Note
from movierec.imports.models import Import, ImportRow, Outcome
from movierec.movies.facts import Facts
from movierec.movies.matching import Match, match_films
from movierec.movies.models import Movie
from movierec.ratings.bulk import scores_of

ARCHIVE = "movierec"  # Its rows name films as the member held them, so namesakes need no question.
# What may be television is imported only if the catalogue has a film with its IMDb id.
BY_ID_ONLY = (Note.NOT_A_FILM, Note.UNKNOWN_TYPE)
MAYBE_TELEVISION = (*BY_ID_ONLY, Note.EPISODE)


def match_entries(job: Import, entries: Sequence[ImportEntry]) -> list[ImportRow]:
    """Return an unsaved row for each entry. A row that is to be added has no film yet."""
    rows = [_row(job, entry) for entry in entries]
    usable = [(row, entry) for row, entry in zip(rows, entries, strict=True) if row.key]
    # A film goes where it went last time, so that corrections last and a repeat changes nothing.
    earlier = ImportRow.objects.filter(
        Q(movie__isnull=False) | Q(note=Note.LEFT_OUT),
        job__user=job.user,
        job__undo=False,
        key__in=[row.key for row, _ in usable],
    )
    remembered = dict(earlier.order_by("pk").values_list("key", "movie_id"))
    films = [
        Facts(imdb_id=row.imdb_id) if row.note in BY_ID_ONLY else row.film for row, _ in usable
    ]
    matches = match_films(films)
    found = Movie.objects.filter(pk__in=[match.movie_id for match in matches if match.movie_id])
    series = set(found.filter(is_series=True).values_list("pk", flat=True))
    identified = {m.movie_id for (row, _), m in zip(usable, matches, strict=True) if row.imdb_id}
    for (row, entry), match in zip(usable, matches, strict=True):
        if row.key in remembered:
            if movie_id := remembered[row.key]:
                _decide(row, Match(movie_id))
            else:
                row.note, row.detail = Note.LEFT_OUT, ""
        elif row.note in MAYBE_TELEVISION and match.movie_id in series:
            row.note = Note.NOT_A_FILM
        elif job.source == ARCHIVE and entry.has_namesake and _is_lacking(row, match, identified):
            row.outcome, row.note, row.detail = Outcome.ADDED, Note.NAMESAKE, ""
        elif entry.title_alone and match == Match() and row.note != Note.EPISODE:
            row.outcome = Outcome.AMBIGUOUS
        elif entry.namesake is not None:
            row.outcome, row.note, row.detail = Outcome.AMBIGUOUS, Note.NAMESAKE, ""
            row.candidates = [match.movie_id] if match.movie_id else list(match.candidates)
        else:
            _decide(row, match)
    _drop_rating_days(job, [row for row, entry in usable if entry.viewing_may_be_rating_day])
    return rows


def _is_lacking(row: ImportRow, match: Match, identified: set[int | None]) -> bool:
    """Whether the catalogue has no such film, except those that other rows name by their ids."""
    found = {match.movie_id, *match.candidates} - {None}
    return not found or (not row.imdb_id and found <= identified)


def _row(job: Import, entry: ImportEntry) -> ImportRow:
    row = ImportRow(
        job_id=job.pk,
        file=entry.file,
        line=entry.line,
        title=entry.title,
        original_title="" if entry.original_title == entry.title else entry.original_title,
        year=entry.year,
        imdb_id=entry.imdb_id,
        tmdb_id=entry.tmdb_id,
        outcome=Outcome.SKIPPED,
        note=entry.note or "",
        detail=entry.detail,
    )
    if not entry.unusable and entry.activity:
        row.key, row.activity = entry.key, entry.activity
    return row


def _decide(row: ImportRow, match: Match) -> None:
    if match.movie_id:
        row.outcome, row.movie_id, row.loose = Outcome.MATCHED, match.movie_id, match.loose
        if row.note in MAYBE_TELEVISION:
            row.note = row.detail = ""
    elif match.candidates or row.note == Note.UNKNOWN_TYPE:
        row.outcome, row.candidates = Outcome.AMBIGUOUS, list(match.candidates)
    elif row.note in MAYBE_TELEVISION:
        row.outcome = Outcome.SKIPPED
    elif row.title:
        row.outcome = Outcome.ADDED
    else:
        row.note, row.detail = Note.UNKNOWN_ID, ""


def _drop_rating_days(job: Import, rows: Sequence[ImportRow]) -> None:
    """Version 0.1 exported the day of a rating as a viewing. Don't put that in the same diary."""
    scores = scores_of(job.user, [row.movie_id for row in rows if row.movie_id])
    for row in rows:
        given, present = row.activity.score, scores.get(row.movie_id or 0)
        if not given or not present or len(row.activity.viewings) != 1:
            continue
        same_day = not given.is_newer_than(present) and not present.is_newer_than(given)
        if same_day and given.half_stars == present.half_stars:
            row.activity = Activity(present, reviews=row.activity.reviews)
            row.note, row.detail = Note.RATING_DAY, ""
