"""Events as each server sends them."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.media.stand_ins import JPEG, Person, StandIn, dotnet_time

EVENING = 1_750_017_600  # 15 June 2025, 20:00 UTC


def jellyfin(time=EVENING, who="alice", finished=True, what="Movie", **more):
    return {
        "NotificationType": "PlaybackStop",
        "ServerId": StandIn.server_id,
        "UtcTimestamp": dotnet_time(time),
        "ItemType": what,
        "Name": "Alien",
        "Year": 1979,
        "Provider_imdb": "tt0078748",
        "Provider_tmdb": "348",
        "PlayedToCompletion": finished,
        "NotificationUsername": who,
        "UserId": Person(who).id,
        **more,
    }


def emby(time=EVENING, who="alice", finished=True, what="Movie", **more):
    ids = {"Imdb": "tt0078748", "Tmdb": "348"}
    return {
        "Event": "playback.stop",
        "Date": dotnet_time(time),
        "Server": {"Id": StandIn.server_id},
        "User": {"Name": who, "Id": Person(who).id},
        "Item": {"Name": "Alien", "ProductionYear": 1979, "Type": what, "ProviderIds": ids},
        "PlaybackInfo": {"PlayedToCompletion": finished},
        **more,
    }


def plex(time=EVENING, who="alice", finished=True, what="Movie", item=None, **more):
    return {
        "event": "media.scrobble" if finished else "media.stop",
        "user": who == "alice",
        "owner": True,
        "Account": {"title": who},
        "Metadata": {
            "type": what.lower(),
            "title": "Alien",
            "year": 1979,
            "lastViewedAt": time,
            "Guid": [{"id": "imdb://tt0078748"}, {"id": "tmdb://348"}],
            **(item or {}),
        },
        **more,
    }


EVENTS = {"jellyfin": jellyfin, "emby": emby, "plex": plex}


def send(client, secret, kind, event):
    url = f"/hooks/{secret}/{kind}/"
    text = event if isinstance(event, str) else json.dumps(event)
    if kind == "jellyfin":
        return client.post(url, text, content_type="text/plain; charset=utf-8")
    if kind == "emby":
        return client.post(url, {"data": text})
    return client.post(url, {"payload": text, "thumb": SimpleUploadedFile("thumb.jpg", JPEG)})
