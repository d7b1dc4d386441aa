"""Stand-ins for Jellyfin 12, Emby 4.9 and Plex, which refuse what the real ones refuse.

All three serve the same kind of household: libraries of films, and users with their own access,
plays, ratings and playlists.
"""

import hashlib
import itertools
import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from tests.servers import Reply

ADMIN_TOKEN = "admintoken0123"
JPEG = b"\xff\xd8\xff\xe0 a poster"
TICKS_A_MINUTE = 600_000_000


@dataclass
class Film:
    number: int
    title: str
    year: int = 2020
    imdb_id: int | None = None
    tmdb_id: int | None = None
    certificate: str = "PG-13"
    genres: tuple = ("Horror",)
    director: str = "Ana Ruiz"
    cast: tuple = ()
    plot: str = ""
    poster: str = ""
    in_collection: bool = False


@dataclass
class Play:
    time: int = 0
    count: int = 1
    finished: bool = True
    position: int = 0  # in minutes
    rating: float | None = None
    rated_at: int = 0


@dataclass
class Shelf:
    key: int
    name: str
    films: list = field(default_factory=list)
    holds: str = "movie"


@dataclass
class Person:
    name: str
    password: str = "open sesame"
    barred: set = field(default_factory=set)  # keys of libraries
    plays: dict = field(default_factory=dict)  # by the film's number
    may_play: bool = True

    @property
    def id(self):
        return guid(self.name)


@dataclass
class Playlist:
    owner: Person
    name: str
    entries: list  # of (entry id, film id)
    public: bool = False


class Refused(Exception):
    pass


def guid(seed):
    return hashlib.md5(str(seed).encode()).hexdigest()


def need(condition, status):
    if not condition:
        raise Refused(status)


class StandIn:
    """Call it with a request. `routes` pairs "METHOD /path" patterns with method names."""

    server_id = guid("server")
    most_a_page = 10**6

    def __init__(self):
        self.shelves = [Shelf(1, "Films"), Shelf(2, "Series", holds="show")]
        self.people = {name: Person(name) for name in ("alice", "bob")}
        self.tokens = {ADMIN_TOKEN: None}
        self.playlists = {}
        self.codes = {}  # the secret of each, and who has approved it
        self.numbers = itertools.count(90_001)
        self.before_page = lambda start: None  # It may change the library, or give a Reply.

    def __call__(self, request):
        url = urlsplit(request.path)
        request.query = {name.lower(): value for name, value in parse_qsl(url.query)}
        for pattern, name in self.routes.items():
            if match := re.fullmatch(pattern, f"{request.method} {url.path}"):
                try:
                    answer = getattr(self, name)(request, *match.groups())
                except Refused as refusal:
                    return Reply(status=refusal.args[0])
                return answer if isinstance(answer, Reply) else Reply(answer)
        return Reply(status=404)

    def caller(self, request):
        """The person whose token came, or None for the admin's key."""
        need(self.token_of(request) in self.tokens, 401)
        return self.tokens[self.token_of(request)]

    def new_token(self, person):
        self.tokens[token := f"usertoken{next(self.numbers)}"] = person
        return token

    def approve(self, name):
        self.codes = dict.fromkeys(self.codes, self.people[name])

    def shelves_of(self, person):
        return [shelf for shelf in self.shelves if not person or shelf.key not in person.barred]

    def own_playlist(self, request, key):
        playlist = self.playlists.get(key)
        need(playlist and playlist.owner is self.caller(request), 404)
        return playlist

    def entries(self, film_ids):
        return [(str(next(self.numbers)), film_id) for film_id in film_ids]

    def add_playlist(self, person, name, film_ids, public=False):
        key = str(next(self.numbers))
        self.playlists[key] = Playlist(person, name, self.entries(film_ids), public)
        return key

    def image(self, request, *args):
        return Reply(JPEG, headers={"Content-Type": "image/jpeg"})


class Jellyfin(StandIn):
    kind = "jellyfin"
    version = "12.0.0"
    scheme = "MediaBrowser"
    quick_connect = True
    always_listed = {"ProductionYear", "OfficialRating", "UserDataPlayCount"}
    routes = {
        "GET /System/Info": "info",
        "GET /Library/VirtualFolders": "folders",
        "GET /Items()": "items",
        r"GET /Items/(\w+)/Images/Primary": "image",
        r"GET /Users/(\w+)": "user",
        "POST /Users/AuthenticateByName": "by_name",
        "POST /Sessions/Logout": "sign_out",
        "POST /QuickConnect/Initiate": "initiate",
        "GET /QuickConnect/Connect": "connect",
        "POST /Users/AuthenticateWithQuickConnect": "by_code",
        "POST /Playlists": "create",
        r"POST /Playlists/(\w+)": "update",
        r"GET /Playlists/(\w+)/Items": "playlist_items",
    }

    def __init__(self):
        super().__init__()
        self.devices = {}

    def film_id(self, film):
        return guid(film.number)

    def shelf_id(self, shelf):
        return guid(shelf.name)  # It comes from the library's folder, which is named after it.

    def credentials(self, request):
        scheme, _, rest = request.headers.get("Authorization", "").partition(" ")
        return dict(re.findall(r'(\w+)="([^"]*)"', rest)) if scheme == self.scheme else {}

    def token_of(self, request):
        return self.credentials(request).get("Token")

    def device(self, request):
        given = self.credentials(request)
        need(all(given.get(name) for name in ("Client", "Device", "DeviceId", "Version")), 400)
        return given["DeviceId"]

    def body(self, request):
        need(request.headers.get("Content-Type") == "application/json", 415)
        return json.loads(request.body)

    def info(self, request):
        self.caller(request)
        return {"Id": self.server_id, "ServerName": "Attic", "Version": self.version}

    def folders(self, request):
        need(not self.caller(request), 403)
        return [
            {
                "Name": shelf.name,
                "ItemId": self.shelf_id(shelf),
                "Locations": [f"/media/{shelf.key}"],
                "CollectionType": "movies" if shelf.holds == "movie" else "tvshows",
            }
            for shelf in self.shelves
        ]

    def user(self, request, key):
        person = self.caller(request)
        need(person.id == key, 403)
        return {"Id": key, "Name": person.name, "Policy": {"EnableMediaPlayback": person.may_play}}

    def items(self, request, user_id):
        person, query = self.caller(request), request.query
        need(not person or (user_id or query.get("userid", person.id)) == person.id, 403)
        start = int(query.get("startindex", 0))
        if "ids" not in query and (reply := self.before_page(start)):
            return reply
        shelves = self.shelves_of(person)
        if parent := query.get("parentid"):
            shelves = [shelf for shelf in shelves if self.shelf_id(shelf) == parent]
            need(shelves, 401 if person else 400)
        films = [film for shelf in shelves for film in shelf.films]
        if ids := query.get("ids"):
            films = [film for film in films if self.film_id(film) in ids.split(",")]
        else:
            assert "People" not in query.get("fields", ""), "Listing people takes a server minutes."
        if query.get("recursive") != "true" or query.get("includeitemtypes") != "Movie":
            films = []
        if query.get("collapseboxsetitems") != "false":
            films = [film for film in films if not film.in_collection]
        page = films[start : start + min(int(query["limit"]), self.most_a_page)]
        fields = set(query.get("fields", "").split(",")) | self.always_listed
        items = [self.item(film, person, fields) for film in page]
        return {"Items": items, "TotalRecordCount": len(films), "StartIndex": start}

    def item(self, film, person, fields):
        people = [(film.director, "Director"), *((name, "Actor") for name in film.cast)]
        ids = {"Imdb": film.imdb_id and f"tt{film.imdb_id:07}", "Tmdb": film.tmdb_id}
        optional = {
            "ProviderIds": {name: str(value) for name, value in ids.items() if value},
            "People": [{"Name": name, "Type": role} for name, role in people],
            "Genres": film.genres,
            "Overview": film.plot,
            "ProductionYear": film.year,
            "OfficialRating": film.certificate,
        }
        item = {name: value for name, value in optional.items() if name in fields}
        item |= {"Id": self.film_id(film), "Name": film.title, "Type": "Movie"}
        item |= {"RunTimeTicks": 100 * TICKS_A_MINUTE}
        item |= {"ImageTags": {"Primary": film.poster} if film.poster else {}}
        if person:
            item["UserData"] = self.user_data(person.plays.get(film.number), fields)
        return item

    def user_data(self, play, fields):
        data = {"Played": bool(play and play.finished), "PlayCount": 0, "PlaybackPositionTicks": 0}
        if play:
            data["PlaybackPositionTicks"] = play.position * TICKS_A_MINUTE
            data |= {"Rating": play.rating} if play.rating else {}
            data |= {"PlayCount": play.count} if "UserDataPlayCount" in fields else {}
            if play.time and (self.kind == "jellyfin" or "UserDataLastPlayedDate" in fields):
                data["LastPlayedDate"] = dotnet_time(play.time)
        return data

    def session(self, request, person):
        self.tokens.pop(self.devices.get(key := (person.name, self.device(request))), None)
        self.devices[key] = token = self.new_token(person)
        return {"AccessToken": token, "User": {"Id": person.id, "Name": person.name}}

    def by_name(self, request):
        body = self.body(request)
        person = self.people.get(body.get("Username"))
        need(person and person.password == body.get("Pw"), 401)
        return self.session(request, person)

    def sign_out(self, request):
        self.caller(request)
        del self.tokens[self.token_of(request)]
        return Reply(status=204)

    def initiate(self, request):
        need(self.quick_connect, 401)
        self.device(request)
        self.codes[secret := f"QCSECRET{next(self.numbers)}"] = None
        return {"Secret": secret, "Code": "314159", "Authenticated": False}

    def connect(self, request):
        need(request.query.get("secret") in self.codes, 404)
        return {"Authenticated": bool(self.codes[request.query["secret"]])}

    def by_code(self, request):
        need(person := self.codes.get(self.body(request).get("Secret")), 404)
        return self.session(request, person)

    def create(self, request):
        body = self.body(request)
        need((person := self.caller(request)) and body["UserId"] == person.id, 403)
        public = body.get("IsPublic", True)
        return {"Id": self.add_playlist(person, body["Name"], body["Ids"], public)}

    def update(self, request, key):
        self.own_playlist(request, key).entries = self.entries(self.body(request)["Ids"])
        return Reply(status=204)

    def playlist_items(self, request, key):
        entries = self.own_playlist(request, key).entries
        return {"Items": [{"PlaylistItemId": entry, "Id": film} for entry, film in entries]}


class Emby(Jellyfin):
    kind = "emby"
    version = "4.9.1.80"
    scheme = "Emby"
    always_listed = set()
    routes = {
        "GET /emby/System/Info": "info",
        "GET /emby/Library/VirtualFolders": "folders",
        "GET /emby/Items()": "items",
        r"GET /emby/Users/(\w+)/Items": "items",
        r"GET /emby/Items/(\w+)/Images/Primary": "image",
        r"GET /emby/Users/(\w+)": "user",
        "POST /emby/Users/AuthenticateByName": "by_name",
        "POST /emby/Sessions/Logout": "sign_out",
        "POST /emby/Playlists": "create",
        r"GET /emby/Playlists/(\w+)/Items": "playlist_items",
        r"POST /emby/Playlists/(\w+)/Items": "append",
        r"DELETE /emby/Playlists/(\w+)/Items": "remove",
    }

    def film_id(self, film):
        return str(film.number)

    def shelf_id(self, shelf):
        return str(shelf.key)

    def token_of(self, request):
        return request.headers.get("X-Emby-Token")

    def create(self, request):
        need("name" in request.query, 500)  # It reads the query, and never a body.
        films = request.query["ids"].split(",")
        return {"Id": self.add_playlist(self.caller(request), request.query["name"], films)}

    def append(self, request, key):
        self.own_playlist(request, key).entries += self.entries(request.query["ids"].split(","))
        return {"Id": key}

    def remove(self, request, key):
        playlist, gone = self.own_playlist(request, key), request.query["entryids"].split(",")
        playlist.entries = [entry for entry in playlist.entries if entry[0] not in gone]
        return Reply(status=204)


class Plex(StandIn):
    """It also stands in for plex.tv, whose tokens the server itself doesn't accept."""

    kind = "plex"
    shared = True
    routes = {
        "GET /": "info",
        "GET /library/sections": "sections",
        r"GET /library/sections/(\d+)/all": "items",
        r"GET /library/metadata/([\d,]+)": "details",
        "GET /photo/:/transcode": "photo",
        "POST /playlists": "create",
        r"GET /playlists/(\d+)/items": "playlist_items",
        r"PUT /playlists/(\d+)/items": "append",
        r"DELETE /playlists/(\d+)/items/(\d+)": "remove",
        "POST /api/v2/pins": "new_pin",
        r"GET /api/v2/pins/(\d+)": "pin",
        "GET /api/v2/resources": "resources",
        "GET /api/v2/user": "user",
    }

    def __call__(self, request):
        if request.headers.get("Accept") not in ("application/json", "image/jpeg"):
            return Reply(b"<MediaContainer/>")
        return super().__call__(request)

    def film_id(self, film):
        return str(film.number)

    def token_of(self, request):
        return request.headers.get("X-Plex-Token")

    def info(self, request):
        self.caller(request)
        return {"MediaContainer": {"machineIdentifier": self.server_id, "friendlyName": "Attic"}}

    def sections(self, request):
        found = [
            {"key": str(shelf.key), "title": shelf.name, "type": shelf.holds}
            for shelf in self.shelves_of(self.caller(request))
        ]
        return {"MediaContainer": {"Directory": found} if found else {}}

    def items(self, request, key):
        person, query = self.caller(request), request.query
        start = int(query["x-plex-container-start"])
        if reply := self.before_page(start):
            return reply
        shelves = [shelf for shelf in self.shelves_of(person) if shelf.key == int(key)]
        need(shelves, 403)
        films = shelves[0].films
        page = films[start : start + min(int(query["x-plex-container-size"]), self.most_a_page)]
        items = [self.item(film, person, guids=query.get("includeguids") == "1") for film in page]
        items = [
            item | {"Genre": item.get("Genre", [])[:2], "Role": item.get("Role", [])[:3]}
            for item in items
        ]
        found = {"Metadata": items} if items else {}
        return {"MediaContainer": {"size": len(page), "totalSize": len(films), **found}}

    def details(self, request, keys):
        films = [film for shelf in self.shelves_of(self.caller(request)) for film in shelf.films]
        wanted = [film for film in films if self.film_id(film) in keys.split(",")]
        return {"MediaContainer": {"Metadata": [self.item(film, None, True) for film in wanted]}}

    def item(self, film, person, guids):
        ids = [
            film.imdb_id and f"imdb://tt{film.imdb_id:07}",
            film.tmdb_id and f"tmdb://{film.tmdb_id}",
        ]
        item = {
            "ratingKey": str(film.number),
            "guid": f"plex://movie/{guid(film.number)[:24]}",
            "Guid": [{"id": each} for each in ids if each and guids],
            "type": "movie",
            "title": film.title,
            "year": film.year,
            "summary": film.plot,
            "duration": 6_000_000,
            "contentRating": film.certificate,
            "Genre": [{"tag": name} for name in film.genres],
            "Director": [{"tag": film.director}],
            "Role": [{"tag": name} for name in film.cast],
            "thumb": film.poster and f"/library/metadata/{film.number}/thumb/{film.poster}",
        }
        if play := person and person.plays.get(film.number):
            item |= {"viewCount": play.finished and play.count, "lastViewedAt": play.time}
            item |= {"viewOffset": play.position * 60_000}
            item |= {"userRating": play.rating, "lastRatedAt": play.rated_at}
        return {name: value for name, value in item.items() if value}

    def photo(self, request):
        self.caller(request)
        need({"url", "width", "height"} <= request.query.keys(), 400)
        return self.image(request)

    def film_ids(self, request):
        prefix = f"server://{self.server_id}/com.plexapp.plugins.library/library/metadata/"
        need(request.query.get("uri", "").startswith(prefix), 400)
        return request.query["uri"].removeprefix(prefix).split(",")

    def create(self, request):
        query = request.query
        need((query.get("type"), query.get("smart")) == ("video", "0"), 400)
        key = self.add_playlist(self.caller(request), query["title"], self.film_ids(request))
        return {"MediaContainer": {"Metadata": [{"ratingKey": key}]}}

    def playlist_items(self, request, key):
        entries = self.own_playlist(request, key).entries
        items = [{"playlistItemID": int(entry), "ratingKey": film} for entry, film in entries]
        return {"MediaContainer": {"Metadata": items} if items else {}}

    def append(self, request, key):
        self.own_playlist(request, key).entries += self.entries(self.film_ids(request))
        return {"MediaContainer": {}}

    def remove(self, request, key, entry):
        playlist = self.own_playlist(request, key)
        need(entry in dict(playlist.entries), 404)
        playlist.entries = [each for each in playlist.entries if each[0] != entry]
        return {"MediaContainer": {}}

    def client_id(self, request):
        need(client := request.headers.get("X-Plex-Client-Identifier"), 400)
        return client

    def new_pin(self, request):
        self.codes[self.client_id(request), str(pin := next(self.numbers))] = None
        code = "a-strong-code" if request.query.get("strong") == "true" else "ABCD"
        return Reply({"id": pin, "code": code, "authToken": None}, status=201)

    def pin(self, request, pin):
        need((key := (self.client_id(request), pin)) in self.codes, 404)
        return {"id": int(pin), "authToken": self.codes[key] and f"tv-{self.codes[key].name}"}

    def account(self, request):
        self.client_id(request)
        need((token := self.token_of(request) or "").startswith("tv-"), 401)
        return self.people[token.removeprefix("tv-")]

    def resources(self, request):
        ours = {
            "clientIdentifier": self.server_id,
            "accessToken": self.new_token(self.account(request)),
        }
        return [{"clientIdentifier": "a-phone", "accessToken": None}, *([ours] * self.shared)]

    def user(self, request):
        person = self.account(request)
        return {"id": int(person.id[:6], 16), "username": person.name}


def dotnet_time(time):
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%S.0000000Z")
