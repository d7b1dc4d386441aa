"""Reading a feed. Nothing is copied to followers, so each read applies the rules as they stand.

Every query starts from the members whom the viewer follows, and walks an index on the member.
"""

import datetime
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

from movierec.comments.models import Comment
from movierec.comments.queries import readable
from movierec.imports.formats.registry import SYNCED
from movierec.imports.models import Import
from movierec.lists.models import NamedList
from movierec.lists.queries import visible_lists
from movierec.movies.models import CARD_FIELDS, Movie
from movierec.ratings.models import Rating, Viewing
from movierec.social.feed.models import Event, EventKind
from movierec.social.friends.queries import approving_ids, followed_ids
from movierec.users.models import User

PAGE_SIZE = 30
LARGE_BATCH = 900
EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
MICROSECOND = datetime.timedelta(microseconds=1)
EVENTS, LISTS, IMPORTS = range(3)
CURSOR_PATTERN = r"^[0-9]{1,17}-[0-9]-[0-9]{1,18}$"


class Cursor(NamedTuple):
    """An item's place in the feed. The table and the row's id order items of the same moment."""

    time: datetime.datetime
    table: int
    pk: int

    def __str__(self) -> str:
        return f"{(self.time - EPOCH) // MICROSECOND}-{self.table}-{self.pk}"

    @classmethod
    def parse(cls, text: str) -> "Cursor":
        microseconds, table, pk = map(int, text.split("-"))
        return cls(EPOCH + microseconds * MICROSECOND, table, pk)


@dataclass
class FeedItem:
    kind: str  # An `EventKind`, "list" or "import".
    member: User
    cursor: Cursor
    movie: Movie | None = None
    stars: float | None = None
    date: datetime.date | None = None
    comment: Comment | None = None
    movie_list: NamedList | None = None
    imported_ratings: int | None = None
    imported_viewings: int | None = None


class FeedPage(NamedTuple):
    items: list[FeedItem]
    next: Cursor | None


def feed_of(viewer: User, *, before: str = "", member: User | None = None) -> FeedPage:
    """The newest items before a cursor, of everyone whom the viewer follows or of one of them."""
    followed, approving = followed_ids(viewer), approving_ids(viewer)
    if member:
        followed, approving = followed.filter(followed=member), approving.filter(followed=member)
    cursor = Cursor.parse(before) if before else None
    # With a subquery in place of the ids, PostgreSQL reads every list and import of the site.
    ids = list(followed.values_list("followed", flat=True))
    items = [
        *_events(viewer, followed, approving, cursor),
        *_lists(viewer, ids, cursor),
        *_imports(ids, approving, cursor),
    ]
    items.sort(key=lambda item: item.cursor, reverse=True)
    more = len(items) > PAGE_SIZE
    return FeedPage(items[:PAGE_SIZE], items[PAGE_SIZE - 1].cursor if more else None)


def _events(
    viewer: User, followed: QuerySet[Any], approving: QuerySet[Any], cursor: Cursor | None
) -> list[FeedItem]:
    """Read the newest events in batches, until more than a page of them can be shown.

    Given all the conditions in one query, PostgreSQL tests every event of every followed member.
    """
    allowed = ~Q(kind=EventKind.VIEWING) | Q(user__in=approving)
    events = Event.objects.filter(allowed)
    items: list[FeedItem] = []
    size = 2 * PAGE_SIZE
    while True:
        batch = _first(_after(events, "created_at", EVENTS, cursor), followed, size)
        items += _showable(viewer, [pk for _time, pk in batch])
        if len(items) > PAGE_SIZE or len(batch) < size:
            return items
        time, pk = batch[-1]
        cursor, size = Cursor(time, EVENTS, pk), LARGE_BATCH


def _first(
    events: QuerySet[Event], followed: QuerySet[Any], size: int
) -> list[tuple[datetime.datetime, int]]:
    """The time and id of the first events that belong to followed members.

    One probe of the index finds each member's first event. Only the `size` members with the newest
    of those can have any in the answer, so nothing of the others is read.
    """
    first = Subquery(events.filter(user=OuterRef("followed")).values("created_at")[:1])
    rows = followed.annotate(first=first).values_list("followed", "first")
    times = {member: time for member, time in rows if time}
    since = sorted(times.values())[-size] if len(times) >= size else EPOCH
    members = [member for member, time in times.items() if time >= since]
    newest = events.filter(user__in=members, created_at__gte=since)
    return list(newest.values_list("created_at", "pk")[:size])


def _showable(viewer: User, event_ids: list[int]) -> list[FeedItem]:
    """Those whose film the viewer may see, and whose rating, viewing or comment is still there."""
    same = {"user": OuterRef("user"), "movie": OuterRef("movie")}
    comments = Comment.objects.filter(private=False, **same).order_by("-created_at")
    events = (
        Event.objects.filter(pk__in=event_ids)
        .select_related("user")
        .annotate(
            half_stars=Subquery(Rating.objects.filter(**same).values("half_stars")),
            date=Subquery(Viewing.objects.filter(**same).order_by("-date").values("date")[:1]),
            comment_id=Subquery(comments.values("pk")[:1]),
        )
    )
    suitable = Movie.objects.visible_to(viewer, unlisted=False).only(*CARD_FIELDS)
    movies = suitable.in_bulk({event.movie_id for event in events})
    written = [event.comment_id for event in events if event.kind == EventKind.COMMENT]
    texts = readable(viewer).in_bulk(written)
    items = [
        FeedItem(
            event.kind,
            event.user,
            Cursor(event.created_at, EVENTS, event.pk),
            movie=movies[event.movie_id],
            stars=event.half_stars and event.half_stars / 2,
            date=event.date if event.kind == EventKind.VIEWING else None,
            comment=texts.get(event.comment_id) if event.kind == EventKind.COMMENT else None,
        )
        for event in events
        if event.movie_id in movies
    ]
    return [i for i in items if i.date or i.comment or (i.stars and i.kind == EventKind.RATING)]


def _lists(viewer: User, followed: list[int], cursor: Cursor | None) -> list[FeedItem]:
    shared = visible_lists(viewer).filter(user__in=followed).select_related("user")
    return [
        FeedItem("list", each.user, Cursor(each.updated_at, LISTS, each.pk), movie_list=each)
        for each in _after(shared, "updated_at", LISTS, cursor)[: PAGE_SIZE + 1]
    ]


def _imports(
    followed: list[int], approving: QuerySet[Any], cursor: Cursor | None
) -> list[FeedItem]:
    shows_diary = Q(user__in=approving)
    # What a media server delivers shows as events, film by film.
    uploads = (
        Import.objects.exclude(source__in=SYNCED)
        .filter(
            Q(totals__ratings__gt=0) | Q(shows_diary, totals__viewings__gt=0),
            user__in=followed,
            undo=False,
        )
        .annotate(shows_diary=shows_diary)
    )
    newest = _after(uploads.select_related("user"), "created_at", IMPORTS, cursor)
    return [
        FeedItem(
            "import",
            job.user,
            Cursor(job.created_at, IMPORTS, job.pk),
            imported_ratings=job.totals.get("ratings", 0),
            imported_viewings=job.totals.get("viewings", 0) if job.shows_diary else None,
        )
        for job in newest[: PAGE_SIZE + 1]
    ]


def _after(rows: QuerySet[Any], time: str, table: int, cursor: Cursor | None) -> QuerySet[Any]:
    """The rows that come after the cursor in the feed, newest first."""
    if cursor:
        rows = rows.filter(**{f"{time}__{'lt' if table > cursor.table else 'lte'}": cursor.time})
        if table == cursor.table:
            rows = rows.exclude(**{time: cursor.time}, pk__gte=cursor.pk)
    return rows.order_by(f"-{time}", "-pk")
