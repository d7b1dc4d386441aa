import hashlib
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.utils import timezone

from filtering.queries import recommend
from movierec.imports.models import ImportRow
from movierec.media.libraries.models import Library, Server
from movierec.media.libraries.queries import playable_ids
from movierec.media.servers.clients import CLIENTS
from movierec.media.servers.models import Account, Hook, LinkAttempt
from movierec.movies.models import Movie
from movierec.ratings.models import MarkKind
from movierec.users.models import User
from movierec.users.queries import members

ASK_FOR = timedelta(days=7)
MOST_ASKED = 3
RADARR_RECOMMENDATIONS = 20


class ServerLink(NamedTuple):
    """A server as one member sees it."""

    server: Server
    account: Account | None
    attempt: LinkAttempt | None
    takes_code: bool
    takes_password: bool


def servers() -> QuerySet[Server]:
    left_out = Count("copies", filter=Q(copies__movie=None, copies__unidentified=True))
    libraries = Library.objects.annotate(film_count=Count("copies__movie"), left_out=left_out)
    libraries = libraries.order_by("name", "pk")
    found = Server.objects.select_related("sync").annotate(account_count=Count("accounts"))
    return found.prefetch_related(Prefetch("libraries", libraries)).order_by("pk")


def server_links(user: User) -> list[ServerLink]:
    accounts = {account.server_id: account for account in user.media_accounts.all()}
    waiting = LinkAttempt.objects.filter(user=user, expires_at__gt=timezone.now())
    attempts = {attempt.server_id: attempt for attempt in waiting}
    return [
        ServerLink(
            server,
            accounts.get(server.pk),
            attempts.get(server.pk),
            CLIENTS[server.kind].takes_code,
            CLIENTS[server.kind].takes_password,
        )
        for server in Server.objects.order_by("pk")
    ]


def hook_of(user: User) -> Hook | None:
    return Hook.objects.filter(user=user).first()


def hook_digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def hook_with_secret(secret: str) -> Hook | None:
    hooks = Hook.objects.filter(user__in=members().filter(is_active=True))
    return hooks.filter(digest=hook_digest(secret)).select_related("user").first()


def asking_since() -> float:
    """The time of the oldest viewing that home still asks about."""
    return (timezone.now() - ASK_FOR).timestamp()


def asking_deliveries(user: User) -> list[tuple[int, int | None]]:
    """The id and the film of each recent viewing from a server, latest first."""
    recent = user.deliveries.filter(asks_for_rating=True, time__gt=asking_since())
    rows = ImportRow.objects.filter(job=OuterRef("job"), key=OuterRef("row_key"))
    return list(recent.order_by("-time").values_list("pk", Subquery(rows.values("movie")[:1])))


def films_to_rate(user: User) -> list[Movie]:
    """The films that the member has just finished on a server, and has not rated."""
    if not (movie_ids := [pk for _delivery, pk in asking_deliveries(user) if pk]):
        return []
    movies = Movie.objects.visible_to(user).filter(pk__in=user.viewings.values("movie"))
    found = movies.exclude(pk__in=user.ratings.values("movie")).in_bulk(movie_ids)
    return [found[pk] for pk in dict.fromkeys(movie_ids) if pk in found][:MOST_ASKED]


def watchlist_to_get(user: User) -> list[Movie]:
    """The films on the watchlist that Radarr could fetch, the latest addition first."""
    marks = user.marks.filter(kind=MarkKind.WATCHLIST, movie__in=_obtainable(user))
    return [mark.movie for mark in marks.select_related("movie").order_by("-created_at", "-pk")]


def recommendations_to_get(user: User, limit: int) -> list[Movie]:
    """Those of the member's best films that they lack.

    An owned film keeps its place until it is watched. If the next one took it, Radarr would
    go on downloading for ever.
    """
    movie_ids = [item.movie.pk for item in recommend(user, limit=limit).items]
    found = _obtainable(user).in_bulk(movie_ids)
    return [found[pk] for pk in movie_ids if pk in found]


def _obtainable(user: User) -> QuerySet[Movie]:
    movies = Movie.objects.visible_to(user).suitable_for(user).filter(is_series=False)
    return movies.exclude(imdb_id=None, tmdb_id=None).exclude(pk__in=playable_ids([user.pk]))
