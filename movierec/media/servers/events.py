"""Reading each server's webhook payload."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from django.utils import timezone

from movierec.media.libraries.models import ServerKind
from movierec.media.servers.clients import mediabrowser, plex, values
from movierec.media.servers.clients.values import RemoteFilm, flag, text, unix_time


class UnreadableEvent(Exception):
    pass


class Viewer(NamedTuple):
    """The server's user whom an event is about. Either part may be empty."""

    remote_id: str = ""
    name: str = ""


class Event(NamedTuple):
    film: RemoteFilm | None  # None unless a film was finished or rated.
    viewer: Viewer = Viewer()
    server_id: str = ""
    someone_elses: bool = False  # Only Plex says this itself.


def read_event(kind: str, payload: str | bytes) -> Event:
    try:
        event = READERS[kind](json.loads(payload))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableEvent from None
    if (film := event.film) and not (film.facts.title or film.facts.imdb_id or film.facts.tmdb_id):
        raise UnreadableEvent
    return event


def _read_jellyfin(payload: Any) -> Event:
    kind = payload["NotificationType"]
    finished = kind == "PlaybackStop" and flag(payload.get("PlayedToCompletion"))
    # The same event comes throughout playback, with other reasons.
    toggled = kind == "UserDataSaved" and payload.get("SaveReason") == "TogglePlayed"
    ticked = toggled and flag(payload.get("Played"))
    film = None
    if (finished or ticked) and payload["ItemType"] == "Movie":
        item = {
            "Id": payload.get("ItemId"),
            "Name": _unescaped(payload.get("Name")),
            "ProductionYear": payload.get("Year"),
            "ProviderIds": {site: payload.get(f"Provider_{site}") for site in ("imdb", "tmdb")},
        }
        film = _viewing(item, unix_time(payload.get("UtcTimestamp")), ticked=not finished)
    name = _unescaped(payload.get("NotificationUsername") or payload.get("Username"))
    viewer = Viewer(_guid(payload.get("UserId")), name) if "ItemType" in payload else Viewer()
    return Event(film, viewer, _guid(payload.get("ServerId")))


def _read_emby(payload: Any) -> Event:
    kind = payload["Event"]
    playback = payload.get("PlaybackInfo") or {}
    finished = kind == "playback.stop" and flag(playback.get("PlayedToCompletion"))
    film = None
    if (finished or kind == "item.markplayed") and payload["Item"]["Type"] == "Movie":
        film = _viewing(payload["Item"], unix_time(payload.get("Date")), ticked=not finished)
    user = (payload.get("User") or {}) if "Item" in payload else {}
    viewer = Viewer(_guid(user.get("Id")), text(user.get("Name")))
    return Event(film, viewer, _guid((payload.get("Server") or {}).get("Id")))


def _read_plex(payload: Any) -> Event:
    kind = payload["event"]
    item = payload["Metadata"] if kind in ("media.scrobble", "media.rate") else {}
    film = None
    if item.get("type", item.get("librarySectionType")) == "movie":
        film = _plex_viewing(item) if kind == "media.scrobble" else _plex_rating(payload, item)
    server_id = text((payload.get("Server") or {}).get("uuid"))[:100]
    return Event(film, server_id=server_id, someone_elses=not flag(payload.get("user", True)))


def _plex_viewing(item: Any) -> RemoteFilm:
    time = unix_time(item.get("lastViewedAt")) or _now()
    return RemoteFilm(
        _guid(item.get("ratingKey")), plex.read_facts(item), watched=True, watched_at=time
    )


def _plex_rating(payload: Any, item: Any) -> RemoteFilm | None:
    """None where the rating was cleared."""
    if not (half_stars := values.half_stars(payload.get("rating", item.get("userRating")))):
        return None
    film = RemoteFilm(_guid(item.get("ratingKey")), plex.read_facts(item), half_stars=half_stars)
    if values.half_stars(item.get("userRating")) not in (half_stars, None):
        return film  # The item's time belongs to its earlier rating.
    return replace(film, rated_at=unix_time(item.get("lastRatedAt")))


def _viewing(item: Any, time: int, *, ticked: bool) -> RemoteFilm:
    key, facts = _guid(item.get("Id")), mediabrowser.read_facts(item)
    return RemoteFilm(key, facts, watched=True, watched_at=time or _now(), ticked=ticked)


def _unescaped(value: object) -> str:
    """Jellyfin's plugin escapes quotation marks before it encodes the JSON."""
    return text(value).replace('\\"', '"')


def _guid(value: object) -> str:
    """A template writes ids with dashes, and the API without."""
    return text(value).replace("-", "").lower()[:100]


def _now() -> int:
    return int(timezone.now().timestamp())


READERS = {
    ServerKind.JELLYFIN.value: _read_jellyfin,
    ServerKind.EMBY.value: _read_emby,
    ServerKind.PLEX.value: _read_plex,
}
