"""Saving what import rows hold into a member's history, and taking it back.

Each row records what it saved, and the rating that it replaced. Taking a row back removes only
what is still as the row left it, and what no other import of the member's holds too.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from movierec.comments.models import Comment
from movierec.core import bulk
from movierec.imports.formats.dates import day_of, from_seconds
from movierec.imports.formats.entries import Activity, Note, Review
from movierec.imports.formats.registry import SERVERS
from movierec.imports.history import History
from movierec.imports.lists import ListLedger
from movierec.imports.models import Import, ImportRow
from movierec.imports.tags import TagLedger
from movierec.movies.services import lock_current
from movierec.ratings.models import Mark, MarkKind, Viewing
from movierec.ratings.precedence import Score
from movierec.users.models import User

COLUMNS = [field.attname for field in ImportRow._meta.concrete_fields if not field.primary_key]
CHANGEABLE = ["saved", "replaced", "note", "detail", "outcome", "movie_id", "loose"]


@contextmanager
def open_ledger(user: User, movie_ids: Collection[int]) -> Iterator["Ledger"]:
    """Load the member's history and import rows for these films, and store all changes at the end.

    The caller holds the films' locks. The number of queries doesn't grow with the rows.
    """
    ledger = Ledger(user, movie_ids)
    yield ledger
    ledger.store()


def lock_rows(
    rows: QuerySet[ImportRow], also: Collection[int] = ()
) -> tuple[list[ImportRow], set[int]]:
    """Lock the rows' films and the `also` films. Return the rows and the locked films' ids.

    The rows are read after the locks are taken, since a merge may change them until then.
    """
    movie_ids = {pk for pk in rows.values_list("movie_id", flat=True) if pk}
    locked = set(lock_current(movie_ids | set(also)).values())
    return list(rows.order_by("pk")), locked


class Ledger:
    def __init__(self, user: User, movie_ids: Collection[int]) -> None:
        self.history = History(user, movie_ids)
        self.tags = TagLedger(self.history, movie_ids)
        self.lists = ListLedger(user, movie_ids)
        self.now = timezone.now().timestamp()
        self.rows_by_movie: dict[int | None, list[ImportRow]] = defaultdict(list)
        self._stored: dict[int, ImportRow] = {}
        self._as_loaded: dict[int, list[Any]] = {}
        self._new: list[ImportRow] = []
        self._deleted: set[int] = set()
        self._totals: dict[int, Counter[str]] = defaultdict(Counter)
        special = user.imports.filter(Q(undo=True) | Q(source__in=SERVERS))
        undone = dict(special.values_list("pk", "undo"))
        self._undoing = {pk for pk in undone if undone[pk]}
        self._from_servers = undone.keys() - self._undoing
        self.track(list(ImportRow.objects.filter(job__user=user, movie_id__in=movie_ids)))

    def track(self, rows: Sequence[ImportRow]) -> list[ImportRow]:
        """Return the ledger's own copies of these stored rows, whose changes it will store."""
        for row in sorted(rows, key=lambda row: row.pk):
            if row.pk not in self._stored:
                self._stored[row.pk] = row
                self._as_loaded[row.pk] = _values(row, CHANGEABLE)
                self._totals[row.job_id].subtract(row.saved.counts())
                self.rows_by_movie[row.movie_id].append(row)
        return [self._stored[row.pk] for row in rows]

    def add(self, rows: Sequence[ImportRow]) -> None:
        """Store new rows, and save what they hold."""
        self._new += rows
        for row in rows:
            self.rows_by_movie[row.movie_id].append(row)
            self._apply(row)

    def remove(self, rows: Sequence[ImportRow]) -> None:
        """Delete rows, and leave the history as if they had never been imported."""
        self._take_back(rows)
        self._deleted.update(row.pk for row in rows)

    def move(self, rows: Sequence[ImportRow], movie_id: int | None) -> None:
        """Move rows, with all that they hold, to another film or to none."""
        carried, tags = [Activity() for _ in rows], []
        for row, saved in zip(rows, carried, strict=True):
            if movie_id:
                on_movie = self.rows_by_movie[row.movie_id]
                staying = [other for other in on_movie if other not in rows]
                saved.reviews = self._carry_reviews(row, movie_id)
                saved.lists = self.lists.carry(row, movie_id, staying)
                tags += self.tags.lift(row, on_movie, staying)
        self._take_back(rows)
        for row, saved in zip(rows, carried, strict=True):
            row.movie_id, row.saved = movie_id, saved
            self.rows_by_movie[movie_id].append(row)
            self._apply(row)
        for day, name in tags:
            self.tags.add(movie_id or 0, day, name)

    def overwrite_rating(self, row: ImportRow) -> None:
        """Save the row's rating even though it is no newer. The rating keeps its later date."""
        if row.movie_id and (score := row.activity.score):
            present = self.history.scores.get(row.movie_id)
            if present and present.half_stars == score.half_stars:
                row.note = ""
            elif present and not score.is_newer_than(present):
                self._save_rating(row.movie_id, row, present._replace(half_stars=score.half_stars))
            else:
                self._save_rating(row.movie_id, row, score)

    def store(self) -> None:
        self.history.store()
        self.tags.store()
        self.lists.store()
        kept = [row for pk, row in self._stored.items() if pk not in self._deleted]
        for row in kept + self._new:
            self._totals[row.job_id].update(row.saved.counts())
        # With the ORM's bulk methods, these two would take longer than the rest of the transaction.
        bulk.insert(ImportRow, COLUMNS, [_values(row, COLUMNS) for row in self._new])
        now = {row.pk: _values(row, CHANGEABLE) for row in kept}
        changed = [(*values, pk) for pk, values in now.items() if values != self._as_loaded[pk]]
        bulk.update(ImportRow, CHANGEABLE, changed)
        ImportRow.objects.filter(pk__in=self._deleted).only("pk").delete()

        shifted = [pk for pk, shift in self._totals.items() if any(shift.values())]
        for job in (
            Import.objects.filter(pk__in=shifted).order_by("pk").select_for_update(no_key=True)
        ):
            job.totals = dict(Counter(job.totals) + self._totals[job.pk])
            job.save(update_fields=["totals"])

    def _apply(self, row: ImportRow) -> None:
        """Whatever an earlier import held too, and the member has since deleted, stays deleted."""
        if not (movie := row.movie_id):
            return
        history, activity, saved = self.history, row.activity, row.saved
        earlier = self._earlier(movie, row)
        self._offer_rating(movie, row)
        for day, rewatch in activity.viewings.items():
            if any(day in other.activity.viewings for other in earlier):
                continue
            automatic = row.job_id in self._from_servers
            if not history.has_viewing(movie, day, or_automatic_near=not (automatic or rewatch)):
                viewing = Viewing(movie_id=movie, date=date.fromisoformat(day), rewatch=rewatch)
                viewing.automatic = automatic
                history.add_viewing(viewing, saved)
                saved.viewings[day] = rewatch
        self.tags.apply(movie, row)
        self.lists.apply(movie, row, earlier)
        self._leave_watchlist(movie, row)
        for kind, time in activity.marks.items():
            times = [o.activity.marks[kind] for o in earlier if kind in o.activity.marks]
            # A feed and an export date the same heart differently.
            offered = bool(times) if kind == MarkKind.LIKED else time in times
            if (movie, kind) not in history.marks and not offered:
                saved.marks[kind] = time or self.now
                made = from_seconds(saved.marks[kind])
                history.add_mark(Mark(movie_id=movie, kind=kind, created_at=made))
        offered_before = {_letters(r.body) for other in earlier for r in other.activity.reviews}
        present = list(history.comments[movie]) if activity.reviews else []
        for review in dict.fromkeys(activity.reviews):
            is_new = not any(_is_copy(comment, review, saved) for comment in present)
            is_new = is_new and _letters(review.body) not in offered_before
            if is_new and self._supersede(row, review):
                self._add_review(movie, row, review)

    def _earlier(self, movie: int, row: ImportRow) -> list[ImportRow]:
        """The film's rows in the member's earlier imports."""
        rows = self.rows_by_movie[movie]
        return [r for r in rows if r.job_id < row.job_id and r.job_id not in self._undoing]

    def _add_review(self, movie: int, row: ImportRow, review: Review) -> None:
        review = review._replace(time=review.time or self.now)
        comment = Comment(movie_id=movie, text=review.body, spoiler=review.spoiler)
        comment.private, comment.created_at = True, from_seconds(review.time)
        self.history.add_comment(comment)
        row.saved.reviews.append(review)

    def _supersede(self, row: ImportRow, review: Review) -> bool:
        """Remove the review that this one corrects. False if that has been published or deleted."""
        movie, bodies = row.movie_id or 0, {each.body for each in row.activity.reviews}
        for other in self._earlier(movie, row):
            for old in list(other.saved.reviews):
                if old.time == review.time and old.body not in bodies:
                    if not (comment := self.history.untouched_comment(movie, old)):
                        return False
                    self.history.delete_comment(comment)
                    other.saved.reviews.remove(old)
        return True

    def _restore_superseded(self, movie: int, review: Review, others: list[ImportRow]) -> None:
        for other in reversed(others):
            for old in other.activity.reviews:
                if old.time == review.time:
                    if not any(_is_copy(c, old, other.saved) for c in self.history.comments[movie]):
                        self._add_review(movie, other, old)
                    return

    def _leave_watchlist(self, movie: int, row: ImportRow) -> None:
        """A first rating takes a film off it. So does a viewing, unless it was put there later."""
        first_rating = row.saved.score and not row.replaced.score
        if not (row.saved.viewings or first_rating) or MarkKind.WATCHLIST in row.activity.marks:
            return
        mark = self.history.marks.get((movie, MarkKind.WATCHLIST))
        watched = max(row.saved.viewings, default="")
        if mark and (first_rating or watched >= day_of(mark.created_at).isoformat()):
            row.saved.left_watchlist = mark.created_at.timestamp()
            self.history.delete_mark(movie, MarkKind.WATCHLIST)

    def _offer_rating(self, movie: int, row: ImportRow) -> None:
        if not (score := row.activity.score):
            return
        present = self.history.scores.get(movie)
        same = present and present.half_stars == score.half_stars
        if same and from_seconds(score.time).date().isoformat() in row.activity.viewings:
            return  # A diary row that repeats the member's rating doesn't rate the film anew.
        if present is None and any(
            _repeats(row.activity, r.activity) for r in self._earlier(movie, row)
        ):
            return
        if present is None or score.is_newer_than(present):
            self._save_rating(movie, row, score)
        elif not same and row.note != Note.SWALLOWED:
            repeated = self._saver_in_same_import(movie, row)
            row.note, row.detail = Note.REPEATED if repeated else Note.KEPT, ""

    def _saver_in_same_import(self, movie: int, row: ImportRow) -> ImportRow | None:
        """The row that saved the present rating, where one file has a film under two names."""
        present = self.history.scores.get(movie)
        rows = self.rows_by_movie[movie] if present else []
        return next((r for r in rows if r.job_id == row.job_id and r.saved.score == present), None)

    def _save_rating(self, movie: int, row: ImportRow, score: Score) -> None:
        replaced = Activity(self.history.scores.get(movie))
        if twin := self._saver_in_same_import(movie, row):  # An import saves one rating a film.
            replaced, twin.saved.score, twin.replaced = twin.replaced, None, Activity()
        # Rows are linked by the ratings that they saved, so no two may record the same one.
        for other in self.rows_by_movie[movie]:
            if other.saved.score == score:
                other.saved.score, other.replaced = None, Activity()
        row.saved.score, row.replaced = score, replaced
        row.note = "" if row.note == Note.KEPT else row.note
        self.history.set_score(movie, score)

    def _take_back(self, rows: Sequence[ImportRow]) -> None:
        leaving = {row.pk for row in rows}
        for movie in {row.movie_id for row in rows}:
            on_movie = self.rows_by_movie[movie]
            self.rows_by_movie[movie] = [row for row in on_movie if row.pk not in leaving]
            if movie:
                others = [r for r in self.rows_by_movie[movie] if r.job_id not in self._undoing]
                self._take_back_ratings(movie, on_movie, leaving, others)
                # The latest goes first, since it may give back a mark that an earlier one saved.
                for row in reversed(on_movie):
                    if row.pk in leaving:
                        self.tags.take_back(movie, row, others)
                        self.lists.take_back(movie, row, others)
                        self._take_back_the_rest(movie, row.saved, on_movie, others)
        for row in rows:
            row.saved, row.replaced = Activity(), Activity()

    def _take_back_ratings(
        self, movie: int, rows: list[ImportRow], leaving: set[int], others: list[ImportRow]
    ) -> None:
        restored = False
        for row in rows:
            if row.pk not in leaving or not (score := row.saved.score):
                continue
            if self.history.scores.get(movie) == score:
                self.history.set_score(movie, row.replaced.score)
                restored = True
            for later in rows:
                # Undoing the row that replaced this rating must bring back the one before both.
                if later.replaced.score == score:
                    later.replaced = row.replaced
        for other in others if restored else []:
            if not other.saved.score:  # Its rating may have given way to the one that has gone.
                self._offer_rating(movie, other)

    def _take_back_the_rest(
        self, movie: int, saved: Activity, rows: list[ImportRow], others: list[ImportRow]
    ) -> None:
        """Hand each thing over to another row that holds it too, or else delete it."""
        history = self.history
        for day, rewatch in saved.viewings.items():
            if viewing := history.saved_viewing(movie, saved, day):
                if other := next((r for r in others if day in r.activity.viewings), None):
                    other.saved.viewings[day], other.saved.viewing_ids[day] = rewatch, viewing
                elif not self.tags.by_hand(movie, day, rows):
                    history.delete_viewing(movie, day)
        for kind, time in saved.marks.items():
            if history.has_saved_mark(movie, saved, kind):
                if other := next((r for r in others if kind in r.activity.marks), None):
                    other.saved.marks[kind] = time
                else:
                    history.delete_mark(movie, kind)
        self._restore_watchlist(movie, saved, others)
        for review in saved.reviews:
            if comment := history.untouched_comment(movie, review):
                holders = (r for r in others if review.body in [b for b, *_ in r.activity.reviews])
                if not (other := next(holders, None)):
                    history.delete_comment(comment)
                    self._restore_superseded(movie, review, others)
                elif review not in other.saved.reviews:
                    other.saved.reviews.append(review)

    def _restore_watchlist(self, movie: int, saved: Activity, others: list[ImportRow]) -> None:
        for other in others:
            # The mark that the other row removed was this row's, so it must not come back.
            if other.saved.left_watchlist == saved.marks.get(MarkKind.WATCHLIST):
                other.saved.left_watchlist = 0
        if not saved.left_watchlist:
            return
        seen = (r for r in others if r.saved.viewings.keys() & saved.viewings or r.saved.score)
        if keeper := next(seen, None):
            keeper.saved.left_watchlist = saved.left_watchlist
        elif (movie, MarkKind.WATCHLIST) not in self.history.marks:
            made = from_seconds(saved.left_watchlist)
            self.history.add_mark(Mark(movie_id=movie, kind=MarkKind.WATCHLIST, created_at=made))

    def _carry_reviews(self, row: ImportRow, movie: int) -> list[Review]:
        """Move the reviews that the member has published or edited, which undoing would leave."""
        if not row.movie_id or not row.activity.reviews:
            return []
        carried = []
        for comment in list(self.history.comments[row.movie_id]):
            touched = not comment.private or comment.edited_at
            if touched and any(_is_copy(comment, r, row.saved) for r in row.activity.reviews):
                self.history.move_comment(comment, movie)
                carried += [r for r in row.saved.reviews if _is_copy(comment, r, Activity())]
        return list(dict.fromkeys(carried))


def _repeats(new: Activity, old: Activity) -> bool:
    """Whether the rating is the old one. A diary dates it by the viewing, and an export later."""
    if new.score == old.score or not (new.score and old.score and (new.viewings or old.viewings)):
        return new.score == old.score
    known_until = max([from_seconds(old.score.time).date().isoformat(), *old.viewings])
    same = new.score.half_stars == old.score.half_stars and new.score.date_only
    return same and max(new.viewings, default="") <= known_until


def _letters(text: str) -> str:
    """A feed and an export space a review's paragraphs differently."""
    return "".join(text.split())


def _is_copy(comment: Comment, review: Review, saved: Activity) -> bool:
    """Whether the comment is this review, perhaps edited since it was saved."""
    times = [review.time, *(r.time for r in saved.reviews if r.body == review.body)]
    edited = comment.edited_at and comment.created_at in map(from_seconds, times)
    return comment.text == review.body or bool(edited)


def _values(row: ImportRow, columns: list[str]) -> list[Any]:
    return [_plain(getattr(row, column)) for column in columns]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value)
    return str(value) if isinstance(value, Activity) else value
