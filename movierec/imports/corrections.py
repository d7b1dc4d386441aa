"""A member settles an ambiguous row, or corrects a match."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from movierec.imports import ledger, unlisted
from movierec.imports.formats.entries import Note
from movierec.imports.models import ImportRow, Outcome
from movierec.movies.models import Movie
from movierec.ratings.services import changing_taste
from movierec.ratings.tallies import lock_movies

CHOICES = ["film", "add", "skip"]
DOUBTS = (
    Note.NOT_A_FILM,
    Note.UNKNOWN_TYPE,
    Note.NAMESAKE,
    Note.NO_TITLE,
    Note.KEPT,
    Note.LEFT_OUT,
)


def settle_row(*, row: ImportRow, choice: str, movie_id: int | None = None) -> None:
    """Move all that the row says to that `film`, or to one to `add`, or `skip` the row.

    The member's other imports that name the film in the same way follow, and so will later ones.
    """
    user = row.job.user
    with changing_taste(user):
        unlisted.queue_for_unlisted()
        rows = list(
            ImportRow.objects.filter(job__user=user, job__undo=False, key=row.key)
            .exclude(key="")
            .order_by("pk")
        )
        _check(row, rows, choice, movie_id)
        arrivals = unlisted.Arrivals([row.film] if choice == "add" else [], avoid=_namesakes(row))
        former = [other.movie_id for other in rows if other.movie_id]
        present = lock_movies([*former, *arrivals.shared, *([movie_id] if movie_id else [])])
        if choice != "film":
            movie_id = next(iter(arrivals.save(user)), None)
        elif movie_id not in present:
            raise ValidationError(_("This film is no longer in the catalogue."))
        elif Movie.objects.filter(pk=movie_id, listed=False).exists():
            unlisted.bring(user=user, movie_ids=[movie_id])

        outcome = {"film": Outcome.MATCHED, "add": Outcome.ADDED, "skip": Outcome.SKIPPED}[choice]
        moving = [other for other in rows if other.movie_id != movie_id]
        ledger.revert(user=user, rows=moving)
        for other in rows:
            other.outcome, other.movie_id, other.loose = outcome, movie_id, False
            if choice == "skip" or other.note in DOUBTS:
                other.note, other.detail = Note.LEFT_OUT if choice == "skip" else "", ""
        ledger.apply(user=user, rows=moving)
        fields = [*ledger.FIELDS, "detail", "outcome", "movie", "loose"]
        ImportRow.objects.bulk_update(rows, fields)
        unlisted.release(user=user, movie_ids=former)
    row.refresh_from_db()


def _check(row: ImportRow, rows: Sequence[ImportRow], choice: str, movie_id: int | None) -> None:
    if not row.key:
        raise ValidationError(_("There is nothing to import in this row. Mend it in the file."))
    if row not in rows:
        raise ValidationError(_("This import has been undone."))
    if choice == "add" and not row.title:
        raise ValidationError(_("A film needs a title."))
    visible = Movie.objects.visible_to(row.job.user)
    if choice == "film" and not (movie_id and visible.filter(pk=movie_id).exists()):
        raise ValidationError({"movie": _("Choose a film from the catalogue.")})


def _namesakes(row: ImportRow) -> list[int]:
    """The films that the file's other rows with this title and year went to."""
    others = row.job.rows.filter(title__iexact=row.title, year=row.year).exclude(key=row.key)
    return [pk for pk in others.values_list("movie_id", flat=True) if pk]
