"""Reading a member's imports and their reports."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, QuerySet

from movierec.imports.models import Import, ImportRow, Outcome
from movierec.movies.models import PEOPLE, FeatureKind, Movie, MovieFeature
from movierec.movies.queries import current_ids
from movierec.ratings.queries import with_cards
from movierec.users.models import User


class FilmChoice(NamedTuple):
    """A film that a row may be, with what tells it from another of the same name."""

    movie: Movie
    directors: list[str]
    cast: list[str]

    def __str__(self) -> str:
        details = [*self.directors, *self.cast, self.movie.imdb_url or f"#{self.movie.pk}"]
        return f"{self.movie} [{', '.join(details)}]"


class ReportRow(NamedTuple):
    row: ImportRow
    candidates: list[FilmChoice]

    @property
    def movies(self) -> list[Movie]:
        return [candidate.movie for candidate in self.candidates]


def imports_of(user: User) -> QuerySet[Import]:
    return user.imports.order_by("-pk")


def outcome_counts(jobs: Iterable[Import]) -> dict[int, dict[str, int]]:
    counts = {job.pk: dict.fromkeys(Outcome.values, 0) for job in jobs}
    rows = ImportRow.objects.filter(job__in=counts).values_list("job", "outcome")
    for pk, outcome, count in rows.annotate(Count("pk")):
        counts[pk][outcome] = count
    return counts


def member_rows(user: User) -> QuerySet[ImportRow]:
    return ImportRow.objects.filter(job__user=user, job__undo=False).select_related("job")


def rows_of(job: Import, outcome: str | None = None) -> QuerySet[ImportRow]:
    """Those that most deserve a look come first."""
    rows = with_cards(job.rows.all()).order_by("outcome", "-loose", "pk")
    return rows.filter(outcome=outcome) if outcome else rows


def accented_titles(job: Import) -> list[str]:
    """A few titles by which the member can see whether the file's encoding was guessed right."""
    titles = job.rows.filter(title__regex=r"[^ -~]").order_by("pk").values_list("title", flat=True)
    return list(titles[:3]) if job.source == "sheet" else []


def with_candidates(user: User, rows: Iterable[ImportRow]) -> list[ReportRow]:
    rows = list(rows)
    if not (candidates := {pk for row in rows for pk in row.candidates}):
        return [ReportRow(row, []) for row in rows]
    current = current_ids(candidates)
    movies = Movie.objects.visible_to(user).filter(pk__in=current.values())
    found = {candidate.movie.pk: candidate for candidate in as_candidates(movies)}
    report = []
    for row in rows:
        ids = dict.fromkeys(current.get(pk) for pk in row.candidates)
        report.append(ReportRow(row, [found[pk] for pk in ids if pk in found]))
    return report


def as_candidates(movies: Iterable[Movie]) -> list[FilmChoice]:
    movies = list(movies)
    names: dict[tuple[int, str], list[str]] = defaultdict(list)
    links = MovieFeature.objects.filter(movie__in=movies, feature__kind__in=PEOPLE)
    for pk, kind, name in links.order_by("position").values_list(
        "movie_id", "feature__kind", "feature__name"
    ):
        names[pk, kind].append(name)
    return [
        FilmChoice(m, names[m.pk, FeatureKind.DIRECTOR][:2], names[m.pk, FeatureKind.CAST][:2])
        for m in movies
    ]
