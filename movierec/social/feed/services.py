"""Noting what members do, in the same transaction.

Imports write in bulk, which sends no `post_save`, so a file's rows make no events.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from movierec.comments.models import Comment
from movierec.imports.formats.registry import SYNCED
from movierec.imports.models import Import, ImportRow
from movierec.movies.models import Movie
from movierec.ratings.models import Rating, Viewing
from movierec.social.feed.models import Event, EventKind

JUST_NOW = timedelta(minutes=1)
STILL_NEWS = timedelta(days=7)


def note_rating(instance: Rating, **kwargs: object) -> None:
    """Undo puts a rating back with its old time, and so in its old place."""
    user, movie, kind = instance.user_id, instance.movie_id, EventKind.RATING
    if instance.rated_at and not instance.date_only:
        just_now = timezone.now() - instance.rated_at < JUST_NOW
        _note(user, movie, kind, None if just_now else instance.rated_at)
    else:
        Event.objects.filter(user=user, movie=movie, kind=kind).delete()


def redate_comments(comments: QuerySet[Comment], **kwargs: object) -> None:
    """Once these have gone, each event takes the time of the comment that it then shows."""
    pair = Q(user=OuterRef("user"), movie=OuterRef("movie"))
    events = Event.objects.filter(Exists(comments.filter(pair)), kind=EventKind.COMMENT)
    left = Comment.objects.filter(pair, private=False).exclude(pk__in=comments.values("pk"))
    latest = Subquery(left.order_by("-created_at").values("created_at")[:1])
    events.update(created_at=Coalesce(latest, "created_at"))


def note_viewing(instance: Viewing, created: bool, **kwargs: object) -> None:
    if created:
        _note(instance.user_id, instance.movie_id, EventKind.VIEWING)


def note_comment(instance: Comment, created: bool, **kwargs: object) -> None:
    if created and instance.user_id and not instance.private:
        _note(instance.user_id, instance.movie_id, EventKind.COMMENT, instance.created_at)


def note_delivery(job: Import, rows: Sequence[ImportRow], **kwargs: object) -> None:
    """A media server's last few days are news. The years that its first sync brings are not."""
    if job.source not in SYNCED:
        return
    since = timezone.now() - STILL_NEWS
    for row in rows:
        if row.movie_id and any(day >= since.date().isoformat() for day in row.saved.viewings):
            _note(job.user_id, row.movie_id, EventKind.VIEWING)
        if row.movie_id and row.saved.score and row.saved.score.time >= since.timestamp():
            _note(job.user_id, row.movie_id, EventKind.RATING)


def move_events(duplicate: Movie, into: Movie, **kwargs: object) -> None:
    twins = Event.objects.filter(movie=into, user=OuterRef("user"), kind=OuterRef("kind"))
    Event.objects.filter(~Exists(twins), movie=duplicate).update(movie=into)


def _note(user_id: int, movie_id: int, kind: EventKind, at: datetime | None = None) -> None:
    Event.objects.bulk_create(
        [Event(user_id=user_id, movie_id=movie_id, kind=kind, created_at=at or timezone.now())],
        update_conflicts=True,
        unique_fields=["user", "movie", "kind"],
        update_fields=["created_at"],
    )
