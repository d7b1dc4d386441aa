"""Writing what rows say into a member's history, and taking it back.

Each row keeps what it wrote. Taking that back removes only what is still as the row left it.
Both need `changing_taste` and the films' locks, and take a fixed number of queries.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from functools import cached_property

from django.db.models import Q
from django.utils import timezone

from movierec.comments.models import Comment
from movierec.imports.formats.entries import Note, Said
from movierec.imports.models import ImportRow
from movierec.ratings.bulk import Score, scores_of, write_scores
from movierec.ratings.models import Mark, Viewing
from movierec.users.models import User

FIELDS = ["wrote", "replaced", "note"]

Written = Sequence[tuple[int, ImportRow]]  # rows, each with its film's id


class _History:
    """What a member has for some films, by film id. Each part is read when it is first needed."""

    def __init__(self, user: User, movie_ids: Collection[int]) -> None:
        self.these = Q(user=user, movie_id__in=movie_ids)
        self.scores: dict[int, Score | None] = {**scores_of(user, movie_ids)}

    @cached_property
    def viewings(self) -> dict[tuple[int, str], int]:
        viewings = Viewing.objects.filter(self.these).values_list("pk", "movie_id", "date")
        return {(movie, day.isoformat()): pk for pk, movie, day in viewings}

    @cached_property
    def marks(self) -> dict[tuple[int, str], Mark]:
        return {(mark.movie_id, mark.kind): mark for mark in Mark.objects.filter(self.these)}

    @cached_property
    def comments(self) -> dict[int, list[Comment]]:
        found = defaultdict(list)
        for comment in Comment.objects.filter(self.these):
            found[comment.movie_id].append(comment)
        return found


def apply(*, user: User, rows: Sequence[ImportRow]) -> None:
    """Write what the rows that have a film say. The caller saves the rows."""
    _offer(user, [(row.movie_id, row, row.said) for row in rows if row.movie_id])


def revert(*, user: User, rows: Sequence[ImportRow]) -> None:
    """Leave the history as if these rows had never been imported. The caller saves the rows."""
    written = [(row.movie_id, row) for row in rows if row.movie_id and row.wrote]
    movie_ids = {movie for movie, _ in written}
    others = ImportRow.objects.filter(job__user=user, movie_id__in=movie_ids).order_by("pk")
    heirs = list(others.exclude(pk__in=[row.pk for row in rows]).select_related("job"))
    history = _History(user, movie_ids)
    freed: dict[int, Said] = defaultdict(Said)
    touched = _revert_scores(user, written, heirs, history, freed)
    _revert_the_rest(user, written, history, freed)
    for _, row in written:
        row.wrote, row.replaced = Said(), Said()

    # Another import may have brought the same things, and found them there already.
    offers = [
        (heir.movie_id, heir, share)
        for heir in heirs
        if heir.movie_id and not heir.job.undo and (share := _share(heir, freed[heir.movie_id]))
    ]
    _offer(user, offers)
    touched |= {heir for _, heir, _ in offers}
    ImportRow.objects.bulk_update(touched.intersection(heirs), FIELDS, batch_size=100)


def _revert_scores(
    user: User, written: Written, heirs: list[ImportRow], history: _History, freed: dict[int, Said]
) -> set[ImportRow]:
    """Gives the rows that had overwritten one of these ratings. Undoing one of those later must
    bring back what was there before both."""
    rows = [*heirs, *(row for _, row in written)]
    overwriters = {(row.movie_id, row.replaced.score): row for row in rows}
    scores: dict[int, Score | None] = {}
    touched = set()
    for movie, row in written:
        if not (score := row.wrote.score):
            continue
        if history.scores.get(movie) == score:
            scores[movie] = history.scores[movie] = row.replaced.score
            freed[movie].score = score
        elif later := overwriters.get((movie, score)):
            later.replaced = row.replaced
            overwriters[movie, row.replaced.score] = later
            touched.add(later)
    write_scores(user=user, scores=scores)
    return touched


def _revert_the_rest(
    user: User, written: Written, history: _History, freed: dict[int, Said]
) -> None:
    as_imported = {
        (comment.movie_id, comment.text, comment.created_at): comment.pk
        for comments in history.comments.values()
        for comment in comments
        if comment.private and not comment.edited_at
    }
    viewings, marks, comments = [], [], []
    for movie, row in written:
        for day, rewatch in row.wrote.viewings.items():
            if pk := history.viewings.get((movie, day)):
                viewings.append(pk)
                freed[movie].viewings[day] = rewatch
        for kind, time in row.wrote.marks.items():
            if (mark := history.marks.get((movie, kind))) and mark.created_at == _moment(time):
                marks.append(mark.pk)
                freed[movie].marks[kind] = time
        for review in row.wrote.reviews:
            if pk := as_imported.get((movie, review.body, _moment(review.time))):
                comments.append(pk)
                freed[movie].reviews.append(review)
    Viewing.objects.filter(pk__in=viewings).delete()
    Mark.objects.filter(pk__in=marks).delete()
    Comment.objects.filter(pk__in=comments, private=True, edited_at=None).delete()


def _share(heir: ImportRow, freed: Said) -> Said:
    said, bodies = heir.said, {review.body for review in freed.reviews}
    return Said(
        said.score if freed.score and not heir.wrote.score else None,
        {day: rewatch for day, rewatch in said.viewings.items() if day in freed.viewings},
        {kind: time for kind, time in said.marks.items() if kind in freed.marks},
        [review for review in said.reviews if review.body in bodies],
    )


def _offer(user: User, offers: Sequence[tuple[int, ImportRow, Said]]) -> None:
    history = _History(user, {movie for movie, _, _ in offers})
    now = timezone.now().timestamp()
    scores: dict[int, Score | None] = {}
    viewings, marks, comments = [], [], []
    for movie, row, said in offers:
        owner = {"user_id": user.pk, "movie_id": movie}
        if score := said.score:
            present = history.scores.get(movie)
            if present is None or score.is_newer_than(present):
                scores[movie] = history.scores[movie] = row.wrote.score = score
                row.replaced = Said(present)
                row.note = "" if row.note == Note.KEPT else row.note
            elif present.half_stars != score.half_stars:
                row.note, row.detail = Note.KEPT, ""
        for day, rewatch in said.viewings.items():
            if (movie, day) not in history.viewings:
                history.viewings[movie, day] = 0
                viewings.append(Viewing(**owner, date=date.fromisoformat(day), rewatch=rewatch))
                row.wrote.viewings[day] = rewatch
        for kind, time in said.marks.items():
            if (movie, kind) not in history.marks:
                row.wrote.marks[kind] = time or now
                marks.append(Mark(**owner, kind=kind, created_at=_moment(time or now)))
                history.marks[movie, kind] = marks[-1]
        if not said.reviews:
            continue
        had = {comment.text for comment in history.comments[movie]}
        edited = {comment.created_at for comment in history.comments[movie] if comment.edited_at}
        for review in dict.fromkeys(said.reviews):
            if review.body not in had and _moment(review.time) not in edited:
                review = review._replace(time=review.time or now)
                comment = Comment(**owner, text=review.body, spoiler=review.spoiler, private=True)
                comment.created_at = _moment(review.time)
                comments.append(comment)
                history.comments[movie].append(comment)
                row.wrote.reviews.append(review)
    write_scores(user=user, scores=scores)
    Viewing.objects.bulk_create(viewings)
    # The watchlist is written without the member's lock.
    Mark.objects.bulk_create(marks, ignore_conflicts=True)
    Comment.objects.bulk_create(comments)


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)
