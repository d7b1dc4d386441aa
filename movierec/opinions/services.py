"""Keeping opinions in step with comments, and answering what they offer to their authors."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from movierec.comments.models import Comment
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED
from movierec.opinions import queries
from movierec.opinions.models import Adaptation, CommentOpinion, CommentReading
from movierec.ratings.services import changing_taste, expire_lists
from movierec.users.models import User

FEWEST_TO_ADAPT = 100  # public comments
ADAPT_AFTER = timedelta(days=1)


def forget_opinions(comments: QuerySet[Comment]) -> None:
    """Call this before the comments' text changes or goes."""
    opinions = CommentOpinion.objects.filter(comment__in=comments)
    refresh_lists(opinions.exclude(tone=""))
    # The rows stay for what their authors have declined.
    opinions.update(tone="", score=0, retells_plot=False, quote_strength=0, read_by="")


def refresh_lists(changed: QuerySet[CommentOpinion]) -> None:
    """Mark the authors' lists as stale, since a clear opinion counts in them.

    This waits for the commit, because other writers lock a member before their comments.
    """
    if authors := set(changed.values_list("comment__user", flat=True)):
        transaction.on_commit(lambda: expire_lists(User.objects.filter(pk__in=authors)))


def decline(*, user: User, comment: Comment, offer: str) -> None:
    """`offer` is "cover" or "stars". With the stars, the comment loses its tone for good."""
    opinion = CommentOpinion.objects.filter(comment=comment, comment__user=user)
    if offer == "cover":
        opinion.update(cover_declined=True)
    elif offer == "stars":
        with changing_taste(user):
            opinion.update(stars_declined=True, tone="")


def start_reading() -> None:
    """Have a worker read the comments that need it, unless one is doing so or has just failed."""
    if not queries.unread_comments(queries.live_model_name()).exists():
        return
    reading, created = CommentReading.objects.get_or_create(slot=True)
    if created:
        jobs.start(reading)
    else:
        jobs.retry([reading])


def start_adapting() -> None:
    """Adapt at most once a day, and only if the number of public comments has changed."""
    base = queries.model_name()
    last = Adaptation.objects.filter(base=base).defer("weights").order_by("pk").last()
    if last and (last.unfinished or last.created_at > timezone.now() - ADAPT_AFTER):
        return
    count = queries.public_comments().count()
    if (count == last.comments) if last else (count < FEWEST_TO_ADAPT):
        return
    adaptation, created = Adaptation.objects.get_or_create(
        base=base, state__in=UNFINISHED, defaults={"comments": count}
    )
    if created:
        jobs.start(adaptation)
