"""A member's ratings, viewings, marks and comments for some films, read and written in bulk."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, timedelta
from functools import cached_property

from django.db.models import Q

from movierec.comments.models import Comment
from movierec.imports.formats.dates import from_seconds
from movierec.imports.formats.entries import Activity, Review
from movierec.ratings.bulk import scores_of, write_scores
from movierec.ratings.models import Mark, Viewing
from movierec.ratings.precedence import Score
from movierec.ratings.services import mark_rewatches
from movierec.users.models import User


class History:
    """Each part is read when it is first needed, and changes are written by `store`."""

    def __init__(self, user: User, movie_ids: Collection[int]) -> None:
        self.user = user
        self.scores: dict[int, Score | None] = {**scores_of(user, movie_ids)}
        self._these = Q(user=user, movie_id__in=movie_ids)
        self._changed_scores: dict[int, Score | None] = {}
        self._changed_diaries: set[int] = set()
        self._new_viewings: list[tuple[Viewing, Activity]] = []
        self._new_marks: list[Mark] = []
        self._new_comments: list[Comment] = []
        self._deleted_viewings: list[int] = []
        self._deleted_marks: list[int] = []
        self._deleted_comments: list[int] = []

    @cached_property
    def viewings(self) -> dict[tuple[int, str], int]:
        """Each viewing's id, by its film and day."""
        viewings = Viewing.objects.filter(self._these).values_list("pk", "movie_id", "date")
        return {(movie, day.isoformat()): pk for pk, movie, day in viewings}

    @cached_property
    def marks(self) -> dict[tuple[int, str], Mark]:
        return {(mark.movie_id, mark.kind): mark for mark in Mark.objects.filter(self._these)}

    @cached_property
    def comments(self) -> dict[int, list[Comment]]:
        found = defaultdict(list)
        for comment in Comment.objects.filter(self._these):
            found[comment.movie_id].append(comment)
        return found

    def saved_viewing(self, movie: int, saved: Activity, day: str) -> int | None:
        """The id of that day's viewing, if it is the one that a row saved."""
        pk = self.viewings.get((movie, day))
        # Rows from version 0.1 recorded the day without the id.
        return pk if day in saved.viewings and saved.viewing_ids.get(day, pk) == pk else None

    def has_saved_mark(self, movie: int, saved: Activity, kind: str) -> bool:
        """Whether the film's mark of that kind is the one that a row saved."""
        mark, time = self.marks.get((movie, kind)), saved.marks.get(kind)
        return bool(mark and time and mark.created_at == from_seconds(time))

    def untouched_comment(self, movie: int, review: Review) -> Comment | None:
        """The comment that a review was saved as, unless it has been published or edited."""
        for comment in self.comments[movie]:
            same = (comment.text, comment.created_at) == (review.body, from_seconds(review.time))
            if same and comment.private and not comment.edited_at:
                return comment
        return None

    def set_score(self, movie: int, score: Score | None) -> None:
        self.scores[movie] = self._changed_scores[movie] = score

    def add_viewing(self, viewing: Viewing, saved: Activity) -> None:
        """`saved` is given the viewing's id once it has one."""
        viewing.user = self.user
        self.viewings[viewing.movie_id, viewing.date.isoformat()] = 0
        self._new_viewings.append((viewing, saved))
        self._changed_diaries.add(viewing.movie_id)

    def delete_viewing(self, movie: int, day: str) -> None:
        self._deleted_viewings.append(self.viewings.pop((movie, day)))
        self._changed_diaries.add(movie)

    def add_mark(self, mark: Mark) -> None:
        mark.user = self.user
        self.marks[mark.movie_id, mark.kind] = mark
        self._new_marks.append(mark)

    def delete_mark(self, movie: int, kind: str) -> None:
        mark = self.marks.pop((movie, kind))
        if mark.pk:
            self._deleted_marks.append(mark.pk)
        else:
            self._new_marks.remove(mark)

    def add_comment(self, comment: Comment) -> None:
        comment.user = self.user
        self.comments[comment.movie_id].append(comment)
        self._new_comments.append(comment)

    def delete_comment(self, comment: Comment) -> None:
        self.comments[comment.movie_id].remove(comment)
        if comment.pk:
            self._deleted_comments.append(comment.pk)
        else:
            self._new_comments = [each for each in self._new_comments if each is not comment]

    def move_comment(self, comment: Comment, movie: int) -> None:
        """Move it at once, with its replies. A reply stays in the thread that it belongs to."""
        if not comment.parent_id:
            self.comments[comment.movie_id].remove(comment)
            self.comments[movie].append(comment)
            comment.movie_id = movie
            Comment.objects.filter(Q(pk=comment.pk) | Q(parent=comment)).update(movie_id=movie)

    def store(self) -> None:
        if self._changed_scores:
            write_scores(user=self.user, scores=self._changed_scores)
        Viewing.objects.filter(pk__in=self._deleted_viewings).delete()
        Mark.objects.filter(pk__in=self._deleted_marks).delete()
        # A comment is published without the member's lock, so look at it once more.
        Comment.objects.filter(pk__in=self._deleted_comments, private=True, edited_at=None).delete()
        Viewing.objects.bulk_create([viewing for viewing, _ in self._new_viewings])
        for viewing, saved in self._new_viewings:
            day = viewing.date.isoformat()
            saved.viewing_ids[day] = self.viewings[viewing.movie_id, day] = viewing.pk
        Mark.objects.bulk_create(self._new_marks)
        Comment.objects.bulk_create(self._new_comments)
        if self._changed_diaries:
            mark_rewatches(user=self.user, movie_ids=self._changed_diaries)

    def has_viewing(self, movie: int, day: str, *, or_automatic_near: bool) -> bool:
        """A media server dates a late film by the next day, which is then the same viewing."""
        near = [date.fromisoformat(day) + timedelta(days) for days in (-1, 1)]
        return (movie, day) in self.viewings or (
            or_automatic_near and any((movie, other) in self._automatic for other in near)
        )

    @cached_property
    def _automatic(self) -> set[tuple[int, date]]:
        return set(Viewing.objects.filter(self._these, automatic=True).values_list("movie", "date"))
