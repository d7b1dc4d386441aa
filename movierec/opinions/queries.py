"""Reading what the opinion model has found."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zlib import crc32

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, F, OuterRef, QuerySet

from movierec.comments.models import Comment, Report
from movierec.core.jobs.models import JobState
from movierec.movies.models import Movie
from movierec.opinions.models import Adaptation, CommentOpinion, Tone
from movierec.ratings.models import Rating
from movierec.ratings.queries import seen_pairs
from movierec.users.models import User

FEWEST_VOICES = 3  # members, before a film gets a summary
LONGEST_QUOTE = 300
NEWEST_FIRST = ("-comment__created_at", "-pk")

CLEAR_QUOTE = 0.6  # the least `quote_strength`


@dataclass(frozen=True)
class Summary:
    """What people say of a film. Each member counts once, by their latest comment."""

    positive: int
    neutral: int  # Those whose tone is unclear.
    negative: int
    praise: CommentOpinion | None
    complaint: CommentOpinion | None
    covered: bool  # The reader hasn't seen the film, and a quotation might spoil it.

    @property
    def total(self) -> int:
        return self.positive + self.neutral + self.negative

    @property
    def quoted(self) -> list[CommentOpinion]:
        return [opinion for opinion in (self.praise, self.complaint) if opinion]


@dataclass(frozen=True)
class Offers:
    """What a comment's author is offered. `pending` is true until the comment has been read."""

    pending: bool = False
    stars: float | None = None
    cover: bool = False


def summary_of(movie: Movie, reader: User | AnonymousUser) -> Summary | None:
    comments = public_comments().filter(movie=movie, parent=None)
    later = comments.filter(user=OuterRef("user"), created_at__gt=OuterRef("created_at"))
    opinions = CommentOpinion.objects.filter(
        comment__in=comments.filter(~Exists(later), spoiler=False)
    )
    counts = Counter(dict(opinions.values_list("comment__user", "tone")).values())
    positive, negative = counts[Tone.POSITIVE], counts[Tone.NEGATIVE]
    if positive + negative < FEWEST_VOICES:
        return None
    quotable = (
        opinions.filter(retells_plot=False, quote_strength__gte=CLEAR_QUOTE)
        .filter(quote_end__lte=F("quote_start") + LONGEST_QUOTE)
        .select_related("comment__user")
        .order_by("-quote_strength", "pk")
    )
    praise, complaint = (quotable.filter(tone=tone).first() for tone in Tone)
    covered = not (reader.pk and seen_pairs([reader.pk], [movie.pk]))
    unclear = counts.total() - positive - negative
    return Summary(positive, unclear, negative, praise, complaint, covered)


def offers_for(comment: Comment) -> Offers:
    opinion = getattr(comment, "opinion", None)
    if opinion is None or not opinion.read_by:
        return Offers(pending=True)
    # A reply's tone may be about the comment that it answers, and not about the film.
    stars = None if comment.parent_id else opinion.suggested_stars
    if stars and Rating.objects.filter(user=comment.user_id, movie=comment.movie_id).exists():
        stars = None
    hidden = comment.spoiler or comment.private
    return Offers(
        stars=stars, cover=opinion.retells_plot and not (hidden or opinion.cover_declined)
    )


def clear_opinions(user_ids: Collection[int]) -> list[tuple[int, int, bool, int]]:
    """The member, the film, whether it is praise, and the time of each one's latest clear opinion
    of a film that they haven't rated. Private reviews count, so this is for their own lists."""
    rated = Rating.objects.filter(user=OuterRef("comment__user"), movie=OuterRef("comment__movie"))
    rows = (
        CommentOpinion.objects.filter(~Exists(rated), tone__in=Tone.values, stars_declined=False)
        .filter(comment__user__in=user_ids, comment__parent=None)
        .order_by(*NEWEST_FIRST)
        .reverse()
        .values_list("comment__user", "comment__movie", "score", "comment__created_at")
    )
    latest = {(user, movie): (score > 0, int(at.timestamp())) for user, movie, score, at in rows}
    return [(*pair, *opinion) for pair, opinion in latest.items()]


def public_comments() -> QuerySet[Comment]:
    """Those that anyone on the site may read, less any that is waiting for an admin's verdict."""
    reported = Exists(Report.objects.filter(comment=OuterRef("pk")))
    return Comment.objects.filter(
        ~reported, private=False, movie__listed=True, user__is_active=True
    )


def unread_comments(model: str) -> QuerySet[Comment]:
    read = CommentOpinion.objects.filter(pk=OuterRef("pk"), read_by=model)
    return Comment.objects.filter(~Exists(read), user__isnull=False)


def live_adaptations() -> QuerySet[Adaptation]:
    """The one that is live, if there is one."""
    return Adaptation.objects.filter(state=JobState.DONE, base=model_name(), weights__isnull=False)


def live_model_name() -> str:
    return model_name(live_adaptations().values_list("pk", flat=True).first())


def uses_encoder() -> bool:
    return settings.TEXT_ENCODER.lower() not in ("", "off")


def model_name(adaptation_id: int | None = None) -> str:
    """It changes with the weights, so that an upgrade has every comment read again."""
    base = f"{_weights_checksum():08x}{'e' if uses_encoder() else ''}"
    return f"{base}.{adaptation_id}" if adaptation_id else base


@cache
def _weights_checksum() -> int:
    files = sorted(Path(__file__).parent.glob("engine/*.npz"))
    return crc32(b"".join(file.read_bytes() for file in files))
