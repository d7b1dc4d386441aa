"""A member's secret address, and the events that come to it."""

import secrets

from django.db import transaction
from django.utils import timezone

from movierec.imports.services import perform_import
from movierec.libraries.models import ServerKind
from movierec.mediaservers import queries
from movierec.mediaservers.events import Event, UnreadableEvent, Viewer, read_event
from movierec.mediaservers.models import Account, EventResult, Hook
from movierec.mediaservers.services import history
from movierec.users.models import User, fold_username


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
    if event.someone_elses or not _is_members_own(hook, kind, event):
        return note_event(hook=hook, result=EventResult.SOMEONE_ELSE)
    if not (film := event.film):
        return note_event(hook=hook, result=EventResult.IGNORED)
    title, year = film.facts.title, film.facts.year
    subject = f"{title} ({year})" if title and year else title
    name = ": ".join(filter(None, [str(ServerKind(kind).label), subject]))
    if not (job := history.deliver(user=hook.user, source=kind, name=name, films=[film])):
        return note_event(hook=hook, result=EventResult.REPEATED, subject=subject)
    perform_import(pk=job.pk)  # One film is quick, and needn't wait behind long jobs.
    result = EventResult.VIEWING if film.watched else EventResult.RATING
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


def _is_members_own(hook: Hook, kind: str, event: Event) -> bool:
    """Go by a linked account, else by the name that the member gave, else by who came first."""
    viewer = event.viewer
    if not any(viewer):
        return True
    linked = Account.objects.filter(server__remote_id=event.server_id)
    if account := linked.filter(user=hook.user).first():
        return _same_viewer(viewer, Viewer(account.remote_id, account.name))
    if hook.viewer_name and viewer.name:
        return fold_username(viewer.name) == fold_username(hook.viewer_name)
    first = hook.first_viewers.get(kind)
    if first and _same_viewer(viewer, Viewer(*first)):
        return True
    namesake = User.objects.named(viewer.name).first()
    taken = first or namesake or linked.filter(remote_id=viewer.remote_id).exists()
    if taken and namesake != hook.user:
        return False
    viewers = {**hook.first_viewers, kind: [viewer.remote_id, viewer.name[:200]]}
    Hook.objects.filter(pk=hook.pk).update(first_viewers=viewers)
    return True


def _same_viewer(one: Viewer, other: Viewer) -> bool:
    if one.remote_id and other.remote_id:
        return one.remote_id == other.remote_id
    return fold_username(one.name) == fold_username(other.name)
