"""An admin's verdicts on reported comments, and taking them back."""

from datetime import timedelta
from typing import Any

from django.core import serializers, signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from movierec.comments.models import Comment
from movierec.comments.services import erase
from movierec.comments.signals import text_written
from movierec.movies.models import Movie
from movierec.movies.services import lock_movie
from movierec.users.models import User

VERDICTS = ["keep", "cover", "remove"]
UNDO_WITHIN = timedelta(days=1)
SALT = "verdict"


@transaction.atomic
def settle_reports(*, comment: Comment, verdict: str) -> str:
    """`keep` the comment, `cover` it as a spoiler or `remove` it.

    It returns what `undo_verdict` needs, signed, so that the database keeps no removed text.
    """
    comments = Comment.objects.filter(pk=comment.pk, private=False)
    # An emptied thread goes with its last reply, so it may have to come back too.
    head = Comment.objects.filter(pk=comment.parent_id or 0, user=None)
    rows = serializers.serialize("json", [*head, *comments, *comment.reports.all()])
    if verdict == "remove":
        erase(comments)
    else:
        comment.reports.all().delete()
    if verdict == "cover":
        comments.update(spoiler=True, covered=True)
    return signing.dumps([verdict, rows], salt=SALT, compress=True)


@transaction.atomic
def undo_verdict(*, before: str) -> None:
    """Bring the comment and its reports back as they were."""
    refusal = ValidationError(_("That can no longer be undone."))
    try:
        verdict, text = signing.loads(before, salt=SALT, max_age=UNDO_WITHIN)
    except signing.BadSignature:
        raise refusal from None
    rows: list[Any] = [each.object for each in serializers.deserialize("json", text)]
    *head, comment = [row for row in rows if isinstance(row, Comment)]
    authors = User.objects.filter(is_member=True, pk__in=[row.user_id for row in rows])
    members = authors.values_list("pk", flat=True)
    if verdict != "remove":
        current = Comment.objects.filter(pk=comment.pk, user__isnull=False)
        if not current.update(spoiler=comment.spoiler, covered=comment.covered):
            raise refusal
    elif comment.user_id not in members or not (
        head or not comment.parent_id or Comment.objects.filter(pk=comment.parent_id).exists()
    ):
        raise refusal
    elif not Comment.objects.filter(pk=comment.pk, user__isnull=False).exists():
        for row in [*head, comment]:
            row.movie = lock_movie(Movie(pk=row.movie_id))
            row.save()
        text_written.send(Comment)
    for report in rows[len(head) + 1 :]:
        if report.user_id not in members:
            report.user = None
        if not (report.user_id and comment.reports.filter(user=report.user_id).exists()):
            report.save()
