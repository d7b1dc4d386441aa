"""Reading comments."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, Min, OuterRef, Prefetch, Q, QuerySet
from django.shortcuts import get_object_or_404

from movierec.comments.models import Comment, Report
from movierec.movies.models import Movie
from movierec.movies.queries import shown_to
from movierec.users.models import User

Reader = User | AnonymousUser
NEWEST_FIRST = ("-created_at", "-pk")
SHOWN = ("movie", "parent", "text", "spoiler", "covered", "private", "created_at", "edited_at")


@dataclass
class Thread:
    head: Comment
    replies: list[Comment]
    earlier: int = 0  # The number of replies that come before these.


def readable(user: Reader) -> QuerySet[Comment]:
    """Comments that aren't someone else's private review. The caller checks the film."""
    allowed = Q(private=False) | Q(user_id=user.pk) if user.pk else Q(private=False)
    comments = Comment.objects.filter(allowed).select_related("user", "opinion")
    author = ("user__username", "user__ratings_public", "user__is_active")
    return comments.only(*SHOWN, *author, "opinion")


def visible_to(user: Reader) -> QuerySet[Comment]:
    return readable(user).filter(
        Exists(Movie.objects.visible_to(user).filter(pk=OuterRef("movie")))
    )


def visible_comment(user: Reader, pk: int) -> Comment:
    """Raises Http404 unless the reader may see both the comment and its film."""
    return get_object_or_404(visible_to(user), pk=pk)


def own_comment(user: Reader, pk: int) -> Comment:
    """As `visible_comment`, but someone else's comment raises PermissionDenied."""
    comment = visible_comment(user, pk)
    if comment.user_id != user.pk:
        raise PermissionDenied
    return comment


def is_gone(pk: int) -> bool:
    return not Comment.objects.filter(pk=pk, user__isnull=False).exists()


def comments_on(movie: Movie, user: Reader, tone: str = "") -> QuerySet[Comment]:
    comments = readable(user).filter(movie=movie).order_by(*NEWEST_FIRST)
    return comments.filter(opinion__tone=tone) if tone else comments


def threads_on(movie: Movie, user: Reader, tone: str = "") -> QuerySet[Comment]:
    return comments_on(movie, user, tone).filter(parent=None)


def replies_to(comment: Comment, user: Reader) -> QuerySet[Comment]:
    return readable(user).filter(parent=comment).order_by("pk")


def with_last_replies(heads: Sequence[Comment], user: Reader, most: int) -> list[Thread]:
    reply_ids: dict[int, list[int]] = {head.pk: [] for head in heads}
    replies = Comment.objects.filter(parent__in=reply_ids).order_by("pk")
    for parent, pk in replies.values_list("parent", "pk"):
        reply_ids[parent].append(pk)
    wanted = [pk for ids in reply_ids.values() for pk in ids[-most:]]
    last = readable(user).in_bulk(wanted)
    threads = []
    for head, ids in zip(heads, reply_ids.values(), strict=True):
        shown = [last[pk] for pk in ids[-most:] if pk in last]
        threads.append(Thread(head, shown, earlier=len(ids) - len(shown)))
    return threads


def written_by(user: User) -> QuerySet[Comment]:
    comments = shown_to(user, user.comments.all())
    return comments.select_related("movie", "opinion").order_by(*NEWEST_FIRST)


def reported() -> QuerySet[Comment]:
    """The moderation queue, longest waiting first."""
    reports = Report.objects.select_related("user").order_by("pk")
    return (
        Comment.objects.filter(reports__isnull=False)
        .alias(first_report=Min("reports__pk"))
        .select_related("user", "movie", "opinion")
        .prefetch_related(Prefetch("reports", reports))
        .order_by("first_report")
    )


def reported_count() -> int:
    """How many comments are waiting in the moderation queue."""
    return Report.objects.values("comment").distinct().count()
