"""The API that Jellyfin and Emby share from their common ancestor."""

from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import quote

from django.utils import timezone
from django.utils.translation import gettext as _

from movierec.core.http import ServiceError
from movierec.media.servers.clients import base, values
from movierec.media.servers.clients.base import (
    Listing,
    MediaClient,
    PlaylistEntry,
    RemoteLibrary,
    ServerIdentity,
    SignIn,
)
from movierec.media.servers.clients.values import RemoteFilm, number, text
from movierec.movies.certificates import minimum_age
from movierec.movies.facts import Facts
from movierec.movies.sources import rating_from_media_server

TICKS_A_SECOND = 10_000_000
MOST_CAST = 10
ROLES = {"Director": "director", "Writer": "writer", "Actor": "cast"}


class MediaBrowserClient(MediaClient):
    takes_password = True
    oldest_version: tuple[int, int]  # Earlier ones show every playlist to everyone.
    fact_fields = "ProviderIds,Overview,Genres,OriginalTitle,ProductionLocations"
    history_fields = "ProviderIds"

    def credentials(self, **more: str) -> str:
        fields = {"Client": base.PRODUCT, "Device": base.PRODUCT, "DeviceId": self.device_id}
        fields |= {"Version": "1", **more}
        return ", ".join(f'{name}="{quote(value)}"' for name, value in fields.items() if value)

    def identity(self) -> ServerIdentity:
        def read(info: Any) -> tuple[ServerIdentity, tuple[int, ...]]:
            version = tuple(map(int, info["Version"].split(".")[:2]))
            return ServerIdentity(values.remote_id(info["Id"]), text(info["ServerName"])), version

        identity, version = self.get("/System/Info", read)
        if version < self.oldest_version:
            oldest = ".".join(map(str, self.oldest_version))
            message = _("This kind of server must be version %(version)s or later.")
            raise ServiceError(message % {"version": oldest})
        return identity

    def libraries(self) -> list[RemoteLibrary]:
        def read(folders: Any) -> list[RemoteLibrary]:
            return [
                RemoteLibrary(
                    values.remote_id(folder["ItemId"]),
                    text(folder["Name"]),
                    sorted(map(text, folder.get("Locations") or [])),
                )
                for folder in folders
                # A library has no id until its first scan, and no type if it is mixed.
                if folder.get("ItemId")
                and folder.get("CollectionType") in ("movies", "mixed", None)
            ]

        return self.get("/Library/VirtualFolders", read)

    def films(self, library_id: str) -> Listing:
        return self.list_films("/Items", ParentId=library_id, Fields=self.fact_fields)

    def details(self, film_ids: Sequence[str]) -> list[RemoteFilm]:
        fields = f"{self.fact_fields},People"
        return self.list_films("/Items", Ids=",".join(film_ids), Fields=fields).films

    def is_empty(self, library_id: str) -> bool:
        return not self._page("/Items", 0, 1, ParentId=library_id)[1]

    def playable_films(self, library_ids: Collection[str]) -> Listing:
        policy = self.get(f"/Users/{self.user_id}", lambda user: dict(user["Policy"]))
        if not policy.get("EnableMediaPlayback", True):
            return Listing([], complete=True)
        return self.list_films(
            self.own_items_path(),
            UserId=self.user_id,
            Fields=self.history_fields,
            EnableUserData="true",
            EnableImages="false",
        )

    def own_items_path(self) -> str:
        return "/Items"

    def list_films(self, path: str, **parameters: str) -> Listing:
        return base.read_pages(lambda start, size: self._page(path, start, size, **parameters))

    def _page(
        self, path: str, start: int, size: int, **parameters: str
    ) -> tuple[list[RemoteFilm], int]:
        def read(page: Any) -> tuple[list[RemoteFilm], int]:
            films = [read_film(item, values.remote_id(item["Id"])) for item in page["Items"]]
            return films, int(page["TotalRecordCount"])

        return self.get(
            path,
            read,
            Recursive="true",
            IncludeItemTypes="Movie",
            CollapseBoxSetItems="false",
            SortBy="DateCreated,SortName",
            StartIndex=start,
            Limit=size,
            **parameters,
        )

    def poster_request(self, film_id: str, poster: str) -> tuple[str, dict[str, Any]]:
        size = {"MaxWidth": base.POSTER_WIDTH, "Quality": 80, "Format": "jpg"}
        return f"/Items/{film_id}/Images/Primary", size

    def playlist(self, playlist_id: str) -> list[PlaylistEntry]:
        def read(page: Any) -> list[PlaylistEntry]:
            return [PlaylistEntry(item["PlaylistItemId"], item["Id"]) for item in page["Items"]]

        return self.get(f"/Playlists/{playlist_id}/Items", read, UserId=self.user_id)

    def sign_in(self, username: str, password: str) -> SignIn:
        body = {"Username": username, "Pw": password}
        return self.request("POST", "/Users/AuthenticateByName", read_sign_in, json=body)

    def sign_out(self) -> None:
        self.send("POST", "/Sessions/Logout")


def read_sign_in(reply: Any) -> SignIn:
    user = reply["User"]
    token = values.remote_id(reply["AccessToken"])
    return SignIn(values.remote_id(user["Id"]), text(user["Name"]), token)


def read_film(item: Any, remote_id: str) -> RemoteFilm:
    state = item.get("UserData") or {}
    return RemoteFilm(
        remote_id,
        read_facts(item),
        poster=text((item.get("ImageTags") or {}).get("Primary")),
        watched=values.flag(state.get("Played")),
        watched_at=_finished_at(state, number(item.get("RunTimeTicks")) / TICKS_A_SECOND),
        maybe_unfinished=number(state.get("PlayCount")) > 1,
        half_stars=values.half_stars(state.get("Rating")),
    )


def read_facts(item: Any) -> Facts:
    ids = {name.lower(): value for name, value in (item.get("ProviderIds") or {}).items()}
    features = {
        "genre": [text(name) for name in item.get("Genres") or []],
        "country": [text(name) for name in item.get("ProductionLocations") or []],
    }
    for role, kind in ROLES.items():
        people = [person for person in item.get("People") or [] if person.get("Type") == role]
        features[kind] = [text(person.get("Name")) for person in people[:MOST_CAST]]
    return Facts(
        title=text(item.get("Name")),
        year=int(number(item.get("ProductionYear"))),
        other_titles=[text(item.get("OriginalTitle"))],
        runtime=round(number(item.get("RunTimeTicks")) / TICKS_A_SECOND / 60),
        plot=text(item.get("Overview")),
        imdb_id=values.catalogue_id(ids.get("imdb")),
        tmdb_id=values.catalogue_id(ids.get("tmdb")),
        features=features,
        release_date=values.day(item.get("PremiereDate")),
        minimum_age=minimum_age(text(item.get("OfficialRating"))),
        outside_rating=rating_from_media_server(
            number(item.get("CommunityRating")), number(item.get("CriticRating"))
        ),
    ).cleaned()


def _finished_at(state: Any, seconds_long: float) -> int:
    """When the last play began, if it was finished. The server sets that date as a play starts."""
    started = values.unix_time(state.get("LastPlayedDate"))
    rewatch = number(state.get("PlayCount")) > 1
    may_be_playing = rewatch and timezone.now().timestamp() < started + seconds_long
    return 0 if may_be_playing or number(state.get("PlaybackPositionTicks")) else started
