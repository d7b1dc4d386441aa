import re
from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from movierec.core.http import ServiceError
from movierec.media.servers.clients import base, values
from movierec.media.servers.clients.base import (
    Challenge,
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

PLEX_TV = "https://plex.tv/api/v2"
APPROVAL_PAGE = "https://app.plex.tv/auth/#!?"
TAGS = {
    "Genre": "genre",
    "Director": "director",
    "Writer": "writer",
    "Role": "cast",
    "Country": "country",
}
# The second form of each is from the older agents, as in com.plexapp.agents.imdb://tt0078748.
_IMDB = re.compile(r"\bimdb://tt([0-9]+)")
_TMDB = re.compile(r"\b(?:tmdb|themoviedb)://([0-9]+)")


class PlexClient(MediaClient):
    takes_code = True

    def headers(self) -> dict[str, str]:
        token = {"X-Plex-Token": self.token} if self.token else {}
        return {"X-Plex-Client-Identifier": self.device_id, "X-Plex-Product": base.PRODUCT, **token}

    def identity(self) -> ServerIdentity:
        def read(reply: Any) -> ServerIdentity:
            server = reply["MediaContainer"]
            machine = values.remote_id(server["machineIdentifier"])
            return ServerIdentity(machine, text(server.get("friendlyName")))

        return self.get("/", read)

    def libraries(self) -> list[RemoteLibrary]:
        def read(reply: Any) -> list[RemoteLibrary]:
            return [
                RemoteLibrary(
                    values.remote_id(section["key"]),
                    text(section["title"]),
                    sorted(text(folder["path"]) for folder in section.get("Location", [])),
                )
                for section in reply["MediaContainer"].get("Directory", [])
                if section["type"] == "movie"
            ]

        return self.get("/library/sections", read)

    def films(self, library_id: str) -> Listing:
        return base.read_pages(lambda start, size: self._page(library_id, start, size))

    def details(self, film_ids: Sequence[str]) -> list[RemoteFilm]:
        """A listing gives only two genres and three actors of each film."""
        return self.get(f"/library/metadata/{','.join(film_ids)}", _read_films, includeGuids=1)

    def is_empty(self, library_id: str) -> bool:
        return not self._page(library_id, 0, 1)[1]

    def _page(self, library_id: str, start: int, size: int) -> tuple[list[RemoteFilm], int]:
        def read(reply: Any) -> tuple[list[RemoteFilm], int]:
            return _read_films(reply), int(reply["MediaContainer"]["totalSize"])

        paging = {"X-Plex-Container-Start": start, "X-Plex-Container-Size": size}
        path = f"/library/sections/{library_id}/all"
        return self.get(path, read, type=1, includeGuids=1, sort="addedAt", **paging)

    def playable_films(self, library_ids: Collection[str]) -> Listing:
        shared = [library.remote_id for library in self.libraries()]
        listings = [self.films(library) for library in shared if library in library_ids]
        films = [film for listing in listings for film in listing.films]
        return Listing(films, complete=all(listing.complete for listing in listings))

    def poster_request(self, film_id: str, poster: str) -> tuple[str, dict[str, Any]]:
        width = base.POSTER_WIDTH
        return "/photo/:/transcode", {"url": poster, "width": width, "height": width * 3 // 2}

    def start_code(self) -> Challenge:
        def read(pin: Any) -> Challenge:
            code = values.remote_id(pin["code"])
            query = {"clientID": self.device_id, "code": code}
            query["context[device][product]"] = base.PRODUCT
            return Challenge(values.remote_id(pin["id"]), code, APPROVAL_PAGE + urlencode(query))

        return self.request("POST", f"{PLEX_TV}/pins", read, params={"strong": "true"})

    def finish_code(self, secret: str, server_id: str) -> SignIn | None:
        """The token that is kept is the account's token for this one server."""
        if not (token := self.get(f"{PLEX_TV}/pins/{secret}", lambda pin: text(pin["authToken"]))):
            return None

        def read_tokens(resources: Any) -> list[str]:
            ours = [each for each in resources if each["clientIdentifier"] == server_id]
            return [text(each["accessToken"]) for each in ours]

        def read_user(user: Any) -> SignIn:
            name = text(user.get("username") or user.get("title"))
            return SignIn(values.remote_id(user["id"]), name, tokens[0])

        headers = {"X-Plex-Token": token}
        tokens = self.request("GET", f"{PLEX_TV}/resources", read_tokens, headers=headers)
        if not any(tokens):
            raise ServiceError(_("This server isn’t shared with that Plex account."), 403)
        return self.request("GET", f"{PLEX_TV}/user", read_user, headers=headers)

    def playlist(self, playlist_id: str) -> list[PlaylistEntry]:
        def read(reply: Any) -> list[PlaylistEntry]:
            return [
                PlaylistEntry(values.remote_id(item["playlistItemID"]), item["ratingKey"])
                for item in reply["MediaContainer"].get("Metadata", [])
            ]

        return self.get(f"/playlists/{playlist_id}/items", read)

    def create_playlist(self, name: str, film_ids: Sequence[str]) -> str:
        def read(reply: Any) -> str:
            return values.remote_id(reply["MediaContainer"]["Metadata"][0]["ratingKey"])

        query = {"type": "video", "title": name, "smart": 0, "uri": self._uri(film_ids)}
        return self.request("POST", "/playlists", read, params=query)

    def refill_playlist(
        self, playlist_id: str, old: Sequence[PlaylistEntry], film_ids: Sequence[str]
    ) -> None:
        path = f"/playlists/{playlist_id}/items"
        for entry in old:
            self.send("DELETE", f"{path}/{entry.entry_id}")
        if film_ids:
            self.send("PUT", path, params={"uri": self._uri(film_ids)})

    def _uri(self, film_ids: Sequence[str]) -> str:
        library = f"server://{self.identity().remote_id}/com.plexapp.plugins.library"
        return f"{library}/library/metadata/{','.join(film_ids)}"


def _read_films(reply: Any) -> list[RemoteFilm]:
    items = reply["MediaContainer"].get("Metadata", [])
    return [read_film(item, values.remote_id(item["ratingKey"])) for item in items]


def _outside_rating(item: Any) -> float | None:
    """Rotten Tomatoes' figures are shares of favourable verdicts, and not averages."""
    audience, critics = number(item.get("audienceRating")), number(item.get("rating"))
    if text(item.get("audienceRatingImage")).startswith("rottentomatoes"):
        return rating_from_media_server(None, 10 * (audience or critics))
    return rating_from_media_server(audience, 10 * critics)


def read_film(item: Any, remote_id: str) -> RemoteFilm:
    # Watching part of a film again moves `lastViewedAt` too, and leaves a `viewOffset`.
    partway = number(item.get("viewOffset"))
    return RemoteFilm(
        remote_id,
        read_facts(item),
        poster=text(item.get("thumb")),
        watched=bool(number(item.get("viewCount"))),
        watched_at=0 if partway else values.unix_time(item.get("lastViewedAt")),
        half_stars=values.half_stars(item.get("userRating")),
        rated_at=values.unix_time(item.get("lastRatedAt")),
    )


def read_facts(item: Any) -> Facts:
    guids = [item.get("guid"), *(guid.get("id") for guid in item.get("Guid") or [])]
    imdb, tmdb = (pattern.search(" ".join(map(text, guids))) for pattern in (_IMDB, _TMDB))
    return Facts(
        title=text(item.get("title")),
        year=int(number(item.get("year"))),
        other_titles=[text(item.get("originalTitle"))],
        runtime=round(number(item.get("duration")) / 60_000),
        plot=text(item.get("summary")),
        imdb_id=values.catalogue_id(imdb and imdb[1]),
        tmdb_id=values.catalogue_id(tmdb and tmdb[1]),
        features={
            kind: [text(tag.get("tag")) for tag in item.get(name) or []]
            for name, kind in TAGS.items()
        },
        release_date=values.day(item.get("originallyAvailableAt")),
        minimum_age=minimum_age(text(item.get("contentRating"))),
        outside_rating=_outside_rating(item),
    ).cleaned()
