"""Reading a member's imports and their reports."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, QuerySet

from movierec.imports.models import Import, ImportRow, Outcome
from movierec.movies.models import Movie
from movierec.users.models import User


class Line(NamedTuple):
    """A row of the report, with the films that it may be."""

    row: ImportRow
    candidates: list[Movie]


def imports_of(user: User) -> QuerySet[Import]:
    return user.imports.order_by("-pk")


def outcome_counts(jobs: Iterable[Import]) -> dict[int, dict[str, int]]:
    counts = {job.pk: dict.fromkeys(Outcome.values, 0) for job in jobs}
    rows = ImportRow.objects.filter(job__in=counts).values_list("job", "outcome")
    for pk, outcome, count in rows.annotate(Count("pk")):
        counts[pk][outcome] = count
    return counts


def member_rows(user: User) -> QuerySet[ImportRow]:
    return ImportRow.objects.filter(job__user=user, job__undo=False).select_related("job", "movie")


def rows_of(job: Import, outcome: str | None = None) -> QuerySet[ImportRow]:
    """Those that most deserve a look come first."""
    rows = job.rows.select_related("movie").order_by("outcome", "-loose", "pk")
    return rows.filter(outcome=outcome) if outcome else rows


def with_candidates(user: User, rows: Iterable[ImportRow]) -> list[Line]:
    rows = list(rows)
    movies = Movie.objects.visible_to(user).in_bulk({pk for row in rows for pk in row.candidates})
    return [Line(row, [movies[pk] for pk in row.candidates if pk in movies]) for row in rows]
