"""A member's secret address, and the events that come to it."""

import secrets

from django.db import transaction
from django.utils import timezone

from movierec.imports.services import perform_import
from movierec.media.libraries.models import ServerKind
from movierec.media.servers import queries
from movierec.media.servers.clients.values import RemoteFilm
from movierec.media.servers.events import Event, UnreadableEvent, Viewer, read_event
from movierec.media.servers.models import Account, EventResult, Hook
from movierec.media.servers.services import history
from movierec.movies.matching import match_films
from movierec.movies.models import Movie
from movierec.users.models import User, fold_username

MOST_VIEWERS_KEPT = 10


def create_hook(*, user: User, viewer_name: str | None = None) -> str:
    """The secret, which can't be read back later. Any earlier one stops working."""
    secret = secrets.token_urlsafe(32)
    fields = {"digest": queries.hook_digest(secret), "created_at": timezone.now()}
    with transaction.atomic():
        Hook.objects.update_or_create(
            user=user, defaults={**fields, "last_event_at": None, "first_viewers": {}}
        )
        if viewer_name is not None:
            name_viewer(user=user, viewer_name=viewer_name)
    return secret


def name_viewer(*, user: User, viewer_name: str) -> None:
    Hook.objects.filter(user=user).update(viewer_name=viewer_name, first_viewers={})


def revoke_hook(*, user: User) -> None:
    Hook.objects.filter(user=user).delete()


def receive_event(*, hook: Hook, kind: str, payload: str | bytes) -> EventResult:
    try:
        event = read_event(kind, payload)
    except UnreadableEvent:
        return note_event(hook=hook, result=EventResult.UNREADABLE)
    if not (own := not event.someone_elses and _is_members_own(hook, kind, event)):
        result = EventResult.WHOSE if own is None else EventResult.SOMEONE_ELSE
        return note_event(hook=hook, result=result)
    if not (film := event.film):
        return note_event(hook=hook, result=EventResult.IGNORED)
    movie = _plain_match(film)
    if not (movie or film.facts.imdb_id or film.facts.tmdb_id):
        return note_event(hook=hook, result=EventResult.UNIDENTIFIED)
    title, year = film.facts.title, film.facts.year
    subject = f"{title} ({year})" if title and year else title
    name = ": ".join(filter(None, [str(ServerKind(kind).label), subject]))
    job = history.deliver(
        user=hook.user,
        source=kind,
        name=name,
        films=[film],
        movies={film.remote_id: movie} if movie else {},
        server_id=event.server_id,
        live=True,
    )
    if not job:
        return note_event(hook=hook, result=EventResult.REPEATED, subject=subject)
    perform_import(pk=job.pk)  # One film is quick, and needn't wait behind long jobs.
    result = EventResult.VIEWING if film.watched else EventResult.RATING
    if film.ticked:
        result = EventResult.SEEN
    if job.rows.filter(movie=None).exists():
        result = EventResult.UNSETTLED
    return note_event(hook=hook, result=result, subject=subject)


def note_event(*, hook: Hook, result: EventResult, subject: str = "") -> EventResult:
    Hook.objects.filter(pk=hook.pk).update(
        last_event_at=timezone.now(), last_result=result, last_subject=subject
    )
    return result


def stop_asking(*, user: User, movie_id: int) -> None:
    """The member would rather not say how a film was."""
    asking = [pk for pk, movie in queries.asking_deliveries(user) if movie == movie_id]
    user.deliveries.filter(pk__in=asking).update(asks_for_rating=False)


def _is_members_own(hook: Hook, kind: str, event: Event) -> bool | None:
    """Go by a linked account, else by the name that the member gave. None means we can't tell."""
    viewer = event.viewer
    if not any(viewer):
        return True
    linked = Account.objects.filter(server__remote_id=event.server_id)
    if account := linked.filter(user=hook.user).first():
        return _same_viewer(viewer, Viewer(account.remote_id, account.name))
    if fold_username(hook.viewer_name or hook.user.username) in map(fold_username, viewer):
        return True
    if User.objects.named(viewer.name) or linked.filter(remote_id=viewer.remote_id):
        return False
    _note_viewer(hook, kind, viewer)
    return False if hook.viewer_name and viewer.name else None


def _note_viewer(hook: Hook, kind: str, viewer: Viewer) -> None:
    """Keep the users whom this kind of server has reported, for the member to choose from."""
    seen = [Viewer(*each) for each in hook.first_viewers.get(kind, [])]
    if len(seen) < MOST_VIEWERS_KEPT and not any(_same_viewer(viewer, each) for each in seen):
        seen.append(Viewer(viewer.remote_id, viewer.name[:200]))
        Hook.objects.filter(pk=hook.pk).update(first_viewers={**hook.first_viewers, kind: seen})


def _plain_match(film: RemoteFilm) -> Movie | None:
    """As in a sync, a film without an id counts only if the catalogue plainly has it."""
    [match] = match_films([film.facts])
    return None if match.loose else Movie.objects.filter(pk=match.movie_id or 0).first()


def _same_viewer(one: Viewer, other: Viewer) -> bool:
    if one.remote_id and other.remote_id:
        return one.remote_id == other.remote_id
    return fold_username(one.name) == fold_username(other.name)
