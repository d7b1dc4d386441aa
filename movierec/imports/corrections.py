"""A member settles an ambiguous row, or corrects a match."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from movierec.imports import unlisted
from movierec.imports.formats.entries import ImportEntry, Note
from movierec.imports.ledger import lock_rows, open_ledger
from movierec.imports.matching import MAYBE_TELEVISION
from movierec.imports.models import ImportRow, Outcome
from movierec.movies.models import Movie
from movierec.movies.queries import current_ids
from movierec.movies.services import MovieGone
from movierec.ratings.services import changing_taste
from movierec.users.models import User

OUTCOMES = {"film": Outcome.MATCHED, "add": Outcome.ADDED, "skip": Outcome.SKIPPED}
CHOICES = list(OUTCOMES)
# These notes no longer apply once the member has chosen a film.
SETTLED_NOTES = {*MAYBE_TELEVISION, Note.NAMESAKE, Note.NO_TITLE, Note.UNKNOWN_ID, Note.LEFT_OUT}


def settle_row(*, row: ImportRow, choice: str, movie_id: int | None = None) -> None:
    """Move all that the row says to that `film`, or to one to `add`, or `skip` the row.

    The member's other imports that name the film in the same way follow, and so will later ones.
    """
    user = row.job.user
    named_alike = ImportRow.objects.filter(job__user=user, job__undo=False, key=row.key)
    with changing_taste(user):
        unlisted.queue_for_unlisted()
        _check(row, named_alike, choice)
        chosen = [_chosen_film(user, movie_id)] if choice == "film" else []
        films = unlisted.UnlistedFinder(
            [row.film] if choice == "add" else [], avoid=_namesakes(row)
        )
        rows, locked = lock_rows(named_alike, also=chosen + films.existing_ids)
        current = current_ids(chosen + films.existing_ids)
        if chosen and chosen[0] not in current:
            raise MovieGone
        target = current[chosen[0]] if chosen else next(iter(films.save(user, current)), None)
        if target and Movie.objects.filter(pk=target, listed=False).exists():
            unlisted.bring(user=user, movie_ids=[target])

        with open_ledger(user, locked | {target} if target else locked) as ledger:
            rows = ledger.track(rows)
            moving = [each for each in rows if each.movie_id != target]
            for each in rows:
                each.outcome, each.loose = OUTCOMES[choice], False
                if choice == "skip":
                    each.note, each.detail = Note.LEFT_OUT, ""
                elif each.note in SETTLED_NOTES or (each.note == Note.KEPT and each in moving):
                    each.note = each.detail = ""
            ledger.move(moving, target)
        if choice == "add" and target:
            _offer_to_namesakes(row, target)
        unlisted.release(user=user, movie_ids=locked)
    row.refresh_from_db()


def _check(row: ImportRow, named_alike: QuerySet[ImportRow], choice: str) -> None:
    if not row.key:
        raise ValidationError(_("There is nothing to import in this row. Mend it in the file."))
    if not named_alike.filter(pk=row.pk).exists():
        raise ValidationError(_("This import has been undone."))
    if choice == "add" and not row.title:
        raise ValidationError(_("A film needs a title."))


def _chosen_film(user: User, movie_id: int | None) -> int:
    pk = current_ids([movie_id]).get(movie_id) if movie_id else None
    if not pk or not Movie.objects.visible_to(user).filter(pk=pk).exists():
        raise ValidationError({"movie": _("Choose a film from the catalogue.")})
    return pk


def _namesakes(row: ImportRow) -> list[int]:
    """The films that the file's other rows with this title and year went to."""
    others = row.job.rows.filter(title__iexact=row.title, year=row.year).exclude(key=row.key)
    return [pk for pk in others.values_list("movie_id", flat=True) if pk]


def follow_correction(
    *, user: User, rows: QuerySet[ImportRow], entry: ImportEntry, to: int
) -> None:
    """The source now says that these rows were about another film, which `entry` names."""
    with changing_taste(user):
        unlisted.queue_for_unlisted()
        found, locked = lock_rows(rows, also=[to])
        if target := current_ids([to]).get(to):
            with open_ledger(user, locked) as ledger:
                ledger.move(ledger.track(found), target)
            names = {name: getattr(entry, name) for name in ("title", "year", "imdb_id", "tmdb_id")}
            ImportRow.objects.filter(pk__in=[r.pk for r in found]).update(key=entry.key, **names)
            unlisted.release(user=user, movie_ids=locked)


def _offer_to_namesakes(row: ImportRow, movie_id: int) -> None:
    """The file's other rows of this title and year may be about the film just added."""
    for other in row.job.rows.filter(outcome=Outcome.AMBIGUOUS, title=row.title, year=row.year):
        ImportRow.objects.filter(pk=other.pk).update(candidates=[*other.candidates, movie_id])
