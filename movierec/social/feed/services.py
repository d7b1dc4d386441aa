"""Noting what members do, in the same transaction.

Imports write in bulk, which sends no `post_save`, so a file's rows make no events.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef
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
    # Undo puts a rating back with its old time, and that is no news.
    if instance.rated_at and timezone.now() - instance.rated_at < JUST_NOW:
        _note(instance.user_id, instance.movie_id, EventKind.RATING)
    else:
        Event.objects.filter(
            user=instance.user_id, movie=instance.movie_id, kind=EventKind.RATING
        ).delete()


def note_viewing(instance: Viewing, created: bool, **kwargs: object) -> None:
    if created:
        _note(instance.user_id, instance.movie_id, EventKind.VIEWING)


def note_comment(instance: Comment, created: bool, **kwargs: object) -> None:
    if created and instance.user_id and not instance.private:
        _note(instance.user_id, instance.movie_id, EventKind.COMMENT)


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


def _note(user_id: int, movie_id: int, kind: EventKind) -> None:
    Event.objects.bulk_create(
        [Event(user_id=user_id, movie_id=movie_id, kind=kind)],
        update_conflicts=True,
        unique_fields=["user", "movie", "kind"],
        update_fields=["created_at"],
    )
