"""Writing what rows say into a member's history, and taking it back.

Each row keeps what it wrote. Taking that back removes only what is still as the row left it.
Both need `changing_taste` and the films' locks, and take a fixed number of queries.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime

from django.utils import timezone

from movierec.comments.models import Comment
from movierec.imports.formats.entries import Note, Said
from movierec.imports.models import ImportRow
from movierec.ratings.bulk import Score, scores_of, write_scores
from movierec.ratings.models import Mark, Viewing
from movierec.users.models import User

FIELDS = ["wrote", "replaced", "note"]


class _History:
    """What a member has for some films, by film id."""

    def __init__(self, user: User, movie_ids: Collection[int]) -> None:
        self.scores: dict[int, Score | None] = {**scores_of(user, movie_ids)}
        viewings = user.viewings.filter(movie_id__in=movie_ids)
        self.viewings = {
            (movie, day.isoformat()): pk
            for pk, movie, day in viewings.values_list("pk", "movie_id", "date")
        }
        self.marks = {(m.movie_id, m.kind): m for m in user.marks.filter(movie_id__in=movie_ids)}
        self.comments: dict[int, list[Comment]] = defaultdict(list)
        for comment in user.comments.filter(movie_id__in=movie_ids):
            self.comments[comment.movie_id].append(comment)


def apply(*, user: User, rows: Sequence[ImportRow]) -> None:
    """Write what the rows that have a film say. The caller saves the rows."""
    _offer(user, [(row.movie_id, row, row.said) for row in rows if row.movie_id])


def revert(*, user: User, rows: Sequence[ImportRow]) -> None:
    """Leave the history as if these rows had never been imported. The caller saves the rows."""
    written = [(row.movie_id, row) for row in rows if row.movie_id and row.wrote]
    movie_ids = {movie for movie, _ in written}
    history = _History(user, movie_ids)
    others = ImportRow.objects.filter(job__user=user, movie_id__in=movie_ids).order_by("pk")
    others_of: dict[int | None, list[ImportRow]] = defaultdict(list)
    for other in others.exclude(pk__in=[row.pk for row in rows]).select_related("job"):
        others_of[other.movie_id].append(other)
    rows_of = defaultdict(list)
    for movie, row in written:
        rows_of[movie].append(row)

    freed: dict[int, Said] = defaultdict(Said)
    scores: dict[int, Score | None] = {}
    viewings, marks, comments = [], [], []
    for movie, row in written:
        wrote, gone = row.wrote, freed[movie]
        if wrote.score and history.scores.get(movie) == wrote.score:
            scores[movie] = history.scores[movie] = row.replaced.score
            gone.score = wrote.score
        for later in rows_of[movie] + others_of[movie]:
            if wrote.score and later.replaced.score == wrote.score:
                later.replaced = row.replaced
        for day in wrote.viewings:
            if pk := history.viewings.get((movie, day)):
                viewings.append(pk)
                gone.viewings[day] = False
        for kind, time in wrote.marks.items():
            if (mark := history.marks.get((movie, kind))) and mark.created_at == _moment(time):
                marks.append(mark.pk)
                gone.marks[kind] = time
        for review in wrote.reviews:
            for comment in history.comments[movie]:
                as_left = comment.private and not comment.edited_at
                if as_left and (comment.text, comment.created_at) == (
                    review.body,
                    _moment(review.time),
                ):
                    comments.append(comment.pk)
                    gone.reviews.append(review)
        row.wrote, row.replaced = Said(), Said()
    write_scores(user=user, scores=scores)
    Viewing.objects.filter(pk__in=viewings).delete()
    Mark.objects.filter(pk__in=marks).delete()
    Comment.objects.filter(pk__in=comments, private=True, edited_at=None).delete()

    # Another import may have brought the same things, and found them there already.
    heirs = [(movie, other) for movie in movie_ids for other in others_of[movie]]
    _offer(user, [(m, row, _share(row, freed[m])) for m, row in heirs if not row.job.undo])
    ImportRow.objects.bulk_update([row for _, row in heirs], FIELDS, batch_size=100)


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
