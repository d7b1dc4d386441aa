"""The job that reads comments."""

from django.db import transaction

from movierec.comments.models import Comment
from movierec.core.jobs.services import Progress
from movierec.opinions import queries, services
from movierec.opinions.engine.model import Opinion
from movierec.opinions.loading import live_model
from movierec.opinions.models import CommentOpinion, CommentReading

BATCH = 200
FIELDS = ["tone", "score", "retells_plot", "quote_start", "quote_end", "quote_strength", "read_by"]


def read_comments(job: CommentReading, progress: Progress) -> None:
    """The newest come first, since their authors may be waiting."""
    model, name = live_model()
    unread = queries.unread_comments(name).order_by("-pk")
    total, done = unread.count(), 0
    while texts := dict(unread.values_list("pk", "text")[:BATCH]):
        progress("Reading comments", min(1, done / max(1, total)))
        opinions = dict(zip(texts, model.read(list(texts.values())), strict=True))
        with transaction.atomic():
            # A comment that was edited in the meantime is left for the next batch.
            current = Comment.objects.filter(pk__in=texts).order_by("pk").select_for_update()
            stored = CommentOpinion.objects.filter(pk__in=texts)
            services.refresh_lists(stored.exclude(tone=""))
            rows = [
                _row(pk, text, opinions[pk], name)
                for pk, text in current.values_list("pk", "text")
                if text == texts[pk]
            ]
            CommentOpinion.objects.bulk_create(
                rows, update_conflicts=True, unique_fields=["comment"], update_fields=FIELDS
            )
            stored.filter(stars_declined=True).update(tone="")
            services.refresh_lists(stored.exclude(tone=""))
        done += len(texts)


def _row(comment_id: int, text: str, opinion: Opinion, model_name: str) -> CommentOpinion:
    start = text.find(opinion.quote)
    return CommentOpinion(
        comment_id=comment_id,
        tone=opinion.tone,
        score=opinion.score,
        retells_plot=opinion.retells_plot,
        quote_start=max(0, start),
        quote_end=max(0, start) + len(opinion.quote),
        quote_strength=opinion.quote_strength if start >= 0 else 0,
        read_by=model_name,
    )
