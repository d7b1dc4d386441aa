"""Gathering all that a member has made, as the document that their archive holds.

Every field is named here, so that no token, password or other member's words can slip in.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from typing import Any

from django.db.models import F
from django.utils import timezone

from movierec.clubs.models import Membership
from movierec.core.bulk import batches
from movierec.imports.formats.archive import FORMAT
from movierec.imports.models import FollowedDiary, ImportRow
from movierec.lists.models import ListEntry
from movierec.movies.facts import imdb_const
from movierec.movies.models import Movie
from movierec.ratings.models import ViewingTag
from movierec.social.friends import queries as friends
from movierec.users.models import User

Record = dict[str, Any]

PROFILE = ["username", "email", "date_joined", "language", "ratings_public", "age_limit"]


def document_of(user: User) -> Record:
    muted = user.muted.order_by("feature__kind", "feature__name")
    memberships = user.memberships.select_related("club").order_by("pk")
    blocks = user.blocks.order_by("pk").values_list("blocked__username", "created_at")
    return {
        "format": FORMAT,
        "exported_at": timezone.now(),
        "profile": _fields(user, PROFILE) | {"findable": friends.is_findable(user)},
        "switched_off_features": [
            {"kind": kind, "name": name}
            for kind, name in muted.values_list("feature__kind", "feature__name")
        ],
        "films": films_of(user),
        "lists": _lists(user),
        "clubs": [_club(user, membership) for membership in memberships],
        "following": [
            {"username": each.followed.username, "since": each.created_at}
            | {"pending": each.is_pending}
            for each in friends.following(user)
        ],
        "followers": [
            {"username": each.follower.username, "since": each.created_at}
            | {"approved": each.approved}
            for each in friends.followers(user)
        ],
        "blocked": [{"username": username, "since": since} for username, since in blocks],
        "sent_films": _sent_films(user),
        "reports": _reports(user),
        "letterboxd": FollowedDiary.objects.filter(user=user).values("name").first(),
        "weekly_notes": _weekly_notes(user),
        "media_accounts": list(
            user.media_accounts.order_by("pk").values(
                "name", "wants_playlist", on=F("server__name"), kind=F("server__kind")
            )
        ),
    }


def films_of(user: User) -> list[Record]:
    """Each film in the member's history, sorted by title, with all their activity on it."""
    activity: dict[int, Record] = defaultdict(dict)
    for pk, half_stars, time, date_only in user.ratings.values_list(
        "movie_id", "half_stars", "time", "date_only"
    ):
        moment = datetime.fromtimestamp(time, UTC)
        when = (moment.date() if date_only else moment) if time else None
        activity[pk].update(rating=half_stars / 2, rated_at=when)
    tags = defaultdict(list)
    tagged = ViewingTag.objects.filter(viewing__user=user)
    for viewing, name in sorted(tagged.values_list("viewing_id", "name")):
        tags[viewing].append(name)
    viewings = user.viewings.order_by("date").values_list("pk", "movie_id", "date", "rewatch")
    for viewing, pk, day, rewatch in viewings:
        entry = {"date": day, "rewatch": rewatch, "tags": tags[viewing]}
        activity[pk].setdefault("diary", []).append(entry)
    for pk, kind, made in user.marks.order_by("kind").values_list("movie_id", "kind", "created_at"):
        activity[pk].setdefault("marks", {})[kind] = made
    for comment in user.comments.order_by("created_at", "pk"):
        entry = _fields(comment, ["text", "spoiler", "private", "created_at", "edited_at"])
        entry["reply"] = bool(comment.parent_id)
        activity[comment.movie_id].setdefault("comments", []).append(entry)
    films = _with_films(user, [{"movie": pk} | activity[pk] for pk in sorted(activity)])
    return sorted(films, key=lambda film: (film["title"].casefold(), film["year"] or 0))


def _lists(user: User) -> list[Record]:
    entries = ListEntry.objects.filter(movie_list__user=user).order_by("position", "pk")
    films = defaultdict(list)
    for film in _with_films(user, entries.values("movie", "movie_list", "note", "added_at")):
        films[film.pop("movie_list")].append(film)
    names = ["id", "name", "description", "ordered", "visibility", "created_at"]
    return [
        each | {"films": films[each["id"]]} for each in user.lists.order_by("pk").values(*names)
    ]


def _club(user: User, membership: Membership) -> Record:
    nights = membership.nights.order_by("pk").values_list("movie", "closed_at")
    return {
        "name": membership.club.name,
        "joined_at": membership.joined_at,
        "host": membership.is_host,
        "nights": _with_films(user, [{"movie": pk, "at": closed} for pk, closed in nights]),
        "votes": _with_films(user, membership.votes.order_by("pk").values("movie")),
    }


def _weekly_notes(user: User) -> list[Record]:
    mentions = user.notes.order_by("pk", "mentions")
    named = mentions.values("created_at", topic=F("mentions__topic"), movie=F("mentions__movie"))
    return _with_films(user, named)


def _sent_films(user: User) -> list[Record]:
    sent = user.sent_films.order_by("pk")
    return _with_films(
        user, sent.values("movie", "text", "created_at", to=F("recipient__username"))
    )


def _reports(user: User) -> list[Record]:
    reports = user.reports.order_by("pk")
    names = ["reason", "note", "created_at"]
    return _with_films(user, reports.values(*names, movie=F("comment__movie")))


def _with_films(user: User, records: Iterable[Any]) -> list[Record]:
    """Replace each record's `movie` with the fields by which another site can find that film."""
    records = list(records)
    films = _films(user, {record["movie"] for record in records}) if records else {}
    return [films[pk] | record for record in records if (pk := record.pop("movie")) in films]


def _films(user: User, movie_ids: Collection[int]) -> dict[int, Record]:
    # An unlisted film has the ids from the first file that named it. Export the member's own.
    brought = ImportRow.objects.filter(job__user=user, movie__listed=False).order_by("pk")
    own: dict[int, tuple[int | None, int | None]] = {}
    for pk, imdb_id, tmdb_id in brought.values_list("movie_id", "imdb_id", "tmdb_id"):
        had = own.get(pk, (None, None))
        own[pk] = (had[0] or imdb_id, had[1] or tmdb_id)
    films = {}
    for batch in batches(sorted(movie_ids), 20_000):
        movies = Movie.objects.filter(pk__in=batch)
        for pk, title, year, *ids in movies.values_list(
            "pk", "title", "year", "imdb_id", "tmdb_id"
        ):
            imdb_id, tmdb_id = own.get(pk, ids)
            const = imdb_const(imdb_id) if imdb_id else None
            films[pk] = {"id": pk, "title": title, "year": year}
            films[pk] |= {"imdb_id": const, "tmdb_id": tmdb_id}
    return films


def _fields(row: object, names: list[str]) -> Record:
    return {name: getattr(row, name) for name in names}
