"""Following a member's Letterboxd diary: reading its feed, and importing what is new in it."""

import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from movierec.core import http
from movierec.core.jobs import services as jobs
from movierec.core.jobs.models import UNFINISHED, JobState
from movierec.imports.formats.entries import Activity, ImportEntry, Unrecognised
from movierec.imports.formats.letterboxd_feed import LARGEST_FEED, FeedItem, read_feed
from movierec.imports.models import FollowedDiary, ImportRow
from movierec.imports.services import import_entries
from movierec.ratings.models import MarkKind
from movierec.ratings.precedence import Score
from movierec.ratings.services import move_viewing
from movierec.users.models import User
from movierec.users.queries import site_settings

READ_EVERY = timedelta(hours=6)
SHORTEST_PAUSE = timedelta(minutes=5)  # between two readings that a member asks for
FULL_FEED = 50
ENTRIES_REMEMBERED = 500


def follow(*, user: User, name: str) -> FollowedDiary:
    if not site_settings().letterboxd_feeds:
        raise ValidationError(_("An admin has turned this off."))
    name = name.strip().removeprefix("@").lower()
    if not re.fullmatch(r"\w{2,30}", name, re.ASCII):
        message = _("Give your Letterboxd username, not an address. It has letters, digits and _.")
        raise ValidationError({"name": message})
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        FollowedDiary.objects.filter(user=user).exclude(name=name).delete()
        diary, new = FollowedDiary.objects.get_or_create(user=user, name=name)
        if new:
            jobs.start(diary)
        elif diary.finished_at and diary.finished_at < timezone.now() - SHORTEST_PAUSE:
            jobs.restart([diary])
    diary.refresh_from_db()
    return diary


def unfollow(*, user: User) -> None:
    """What has come from it stays."""
    FollowedDiary.objects.filter(user=user).delete()


def may_have_missed(diary: FollowedDiary) -> bool:
    """Whether entries may have left the feed unread, and no export has been imported since."""
    if not diary.missed_at:
        return False
    exports = diary.user.imports.filter(source="letterboxd", state=JobState.DONE, undo=False)
    return not exports.filter(created_at__gt=diary.missed_at).exists()


def start_due_readings() -> None:
    due = FollowedDiary.objects.filter(
        user__is_active=True, finished_at__lt=timezone.now() - READ_EVERY
    ).exclude(state__in=UNFINISHED)
    if due.exists() and site_settings().letterboxd_feeds:
        jobs.restart(due.defer("delivered"))


def read_diary(diary: FollowedDiary, progress: jobs.Progress) -> None:
    with translation.override(diary.user.language or settings.LANGUAGE_CODE):
        now, items = timezone.now(), _fetch(diary.name)
    with transaction.atomic():
        if not User.objects.select_for_update(no_key=True).filter(pk=diary.user_id, is_active=True):
            return
        progress("", 1)  # It stops here if the member has stopped following meanwhile.
        oldest = items[0].published if items else None
        could_overflow = diary.delivered or len(items) >= FULL_FEED
        if oldest and diary.read_at and oldest > diary.read_at and could_overflow:
            diary.missed_at = now
        states = [[item.id, *_state(item.entry.activity)] for item in items]
        delivered = {key: _State(*state) for key, *state in diary.delivered}
        _move_viewings(diary.user, items, delivered)
        if entries := _news(items, delivered):
            import_entries(user=diary.user, source="diary_feed", name=diary.name, entries=entries)
        ids = {item.id for item in items}
        kept = [state for state in diary.delivered if state[0] not in ids] + states
        diary.delivered, diary.read_at = kept[-ENTRIES_REMEMBERED:], now
        diary.save(update_fields=["delivered", "read_at", "missed_at"])


def _fetch(name: str) -> list[FeedItem]:
    try:
        url = f"{settings.LETTERBOXD_URL.rstrip('/')}/{name}/rss/"
        return read_feed(http.fetch(url, LARGEST_FEED))
    except http.ServiceError as error:
        if error.status == 404:
            raise jobs.JobFailed(_("Letterboxd has no member by that name.")) from None
        raise
    except Unrecognised:
        raise jobs.JobFailed(_("Letterboxd’s reply was not a feed that can be read.")) from None


class _State(NamedTuple):
    """What a member can edit in an entry."""

    half_stars: int
    liked: bool
    review: int  # a checksum
    day: str


def _state(activity: Activity) -> _State:
    review = zlib.crc32("".join(review.body for review in activity.reviews).encode())
    stars = activity.score.half_stars if activity.score else 0
    day = max(activity.viewings, default="")
    return _State(stars, MarkKind.LIKED in activity.marks, review, day)


def _move_viewings(user: User, items: Sequence[FeedItem], delivered: dict[str, _State]) -> None:
    """Follow corrected dates, or the next export would add each of those viewings again."""
    for key, _published, entry in items:
        old, new = delivered[key].day if key in delivered else "", _state(entry.activity).day
        if old and new and old != new:
            rows = ImportRow.objects.filter(job__user=user, key=entry.key)
            for viewing in user.viewings.filter(movie__in=rows.values("movie"), date=old):
                with suppress(ValidationError):  # The diary has it on that day already.
                    to = date.fromisoformat(new)
                    move_viewing(user=user, movie=viewing.movie, date=viewing.date, to=to)


def _news(items: Sequence[FeedItem], delivered: dict[str, _State]) -> list[ImportEntry]:
    """New entries, and the edited parts of old ones. So what was undone here is not sent again."""
    by_day = sorted(items, key=lambda item: max(item.entry.activity.viewings, default=""))
    last_rated = {item.entry.key: item.id for item in by_day if item.entry.activity.score}
    news = []
    for key, _published, entry in items:
        if key in delivered:
            whole, edits = entry.activity, Activity()
            new, old = _state(whole), delivered[key]
            if new.half_stars not in (0, old.half_stars) and last_rated[entry.key] == key:
                edits.score = Score(new.half_stars, int(timezone.now().timestamp()))
            if new.liked and not old.liked:
                edits.marks[MarkKind.LIKED] = whole.marks[MarkKind.LIKED]
            if new.review != old.review:
                edits.reviews = whole.reviews
            entry.activity = edits
        if entry.activity:
            news.append(entry)
    return news
