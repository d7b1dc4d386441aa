"""Writing, reporting and moderating comments."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.comments.models import Comment, Report, ReportReason
from movierec.comments.signals import comments_erasing, replying, text_changing, text_written
from movierec.movies.models import Movie
from movierec.movies.services import lock_movie
from movierec.users.models import User

LONGEST = 10_000


@transaction.atomic
def write_comment(
    *, user: User, movie: Movie, text: str, spoiler: bool = False, parent: int | None = None
) -> Comment:
    """A reply to a reply joins the same thread."""
    movie = lock_movie(movie)
    if parent is not None:
        answered = movie.comments.filter(pk=parent, private=False).first()
        thread = answered and _lock_thread(answered)
        if not answered or not thread:
            raise ValidationError({"parent": _("The comment you are replying to has gone.")})
        authors = {thread.user_id, *thread.replies.values_list("user", flat=True)}
        replying.send(Comment, user=user, author_ids=authors)
        parent = thread.pk
    comment = Comment.objects.create(
        user=user, movie=movie, parent_id=parent, text=_clean(text, LONGEST), spoiler=spoiler
    )
    text_written.send(Comment)
    return comment


@transaction.atomic
def edit_comment(
    *, user: User, comment: Comment, text: str | None = None, spoiler: bool | None = None
) -> None:
    """A spoiler cover that an admin has put on stays on."""
    _require_author(user, comment)
    covered = _lock(comment).covered
    changes: dict[str, Any] = {} if spoiler is None else {"spoiler": spoiler or covered}
    # An imported review may be longer than one typed here, and can still be corrected.
    if text is not None and (text := _clean(text, max(LONGEST, len(comment.text)))) != comment.text:
        changes |= {"text": text, "edited_at": timezone.now()}
        text_changing.send(Comment, comments=user.comments.filter(pk=comment.pk))
        text_written.send(Comment)
    user.comments.filter(pk=comment.pk).update(**changes)
    vars(comment).update(changes)


def publish_comment(*, user: User, comment: Comment) -> None:
    _require_author(user, comment)
    user.comments.filter(pk=comment.pk).update(private=False)
    comment.private = False


def publish_all(*, user: User) -> int:
    return user.comments.filter(private=True).update(private=False)


def may_delete(user: User, comment: Comment) -> bool:
    return comment.user_id == user.pk or (user.is_staff and not comment.private)


def delete_comment(*, user: User, comment: Comment) -> None:
    if not may_delete(user, comment):
        raise PermissionDenied
    erase(Comment.objects.filter(pk=comment.pk))


@transaction.atomic
def erase(comments: QuerySet[Comment]) -> None:
    """Delete comments but not others' replies: a thread that has some keeps an empty head."""
    threads = sorted({parent or pk for pk, parent in comments.values_list("pk", "parent")})
    list(Comment.objects.filter(pk__in=threads).order_by("pk").select_for_update().only("pk"))
    text_changing.send(Comment, comments=comments)
    comments_erasing.send(Comment, comments=comments)
    Report.objects.filter(comment__in=comments).delete()
    comments.filter(parent__isnull=False).delete()
    comments.update(user=None, text="", spoiler=False, covered=False, edited_at=None)
    Comment.objects.filter(pk__in=threads, user=None, replies=None).delete()


@transaction.atomic
def report_comment(*, user: User, comment: Comment, reason: ReportReason, note: str = "") -> None:
    if comment.deleted or comment.user_id == user.pk:
        raise ValidationError(_("You can only report what someone else has written."))
    complaint = {"reason": reason, "note": note}
    Report.objects.update_or_create(
        comment=comment,
        user=user,
        defaults=complaint,
        create_defaults={**complaint, "text": _lock(comment).text},
    )


def _lock(comment: Comment) -> Comment:
    """The comment as it is now, which then can't change until the transaction ends."""
    current = Comment.objects.select_for_update().filter(pk=comment.pk).first()
    if not current or current.deleted:
        raise ValidationError(_("This comment was deleted."))
    return current


def _lock_thread(comment: Comment) -> Comment | None:
    """Lock a thread's first comment, so that it can't be deleted along with a new reply."""
    return Comment.objects.select_for_update().filter(pk=comment.parent_id or comment.pk).first()


def _require_author(user: User, comment: Comment) -> None:
    if comment.user_id != user.pk:
        raise PermissionDenied


def _clean(text: str, longest: int) -> str:
    # Browsers count a line break as one character and send it as two.
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise ValidationError({"text": _("Write something first.")})
    if len(text) > longest:
        message = _("A comment can have %(most)d characters; this one has %(length)d.")
        raise ValidationError({"text": message % {"most": longest, "length": len(text)}})
    return text
