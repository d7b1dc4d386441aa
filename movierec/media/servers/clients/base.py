"""What the three kinds of server have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import httpx
from django.utils.translation import gettext as _

from movierec.core.http import Client, ServiceError
from movierec.media.servers.clients.values import RemoteFilm
from movierec.movies.posters import LARGEST_POSTER

T = TypeVar("T")

PRODUCT = "movierec"
PAGE_SIZE = 200
SMALLEST_PAGE = 20
DETAILS_AT_ONCE = 25
JOB_TIMEOUT = 60.0
PAGE_TIMEOUT = 5.0  # for requests that someone is waiting for
POSTER_WIDTH = 400
POSTER_TYPES = ("image/jpeg", "image/png", "image/webp")


class TokenRefused(ServiceError):
    """The server answered 401."""


class ServerIdentity(NamedTuple):
    remote_id: str
    name: str


class RemoteLibrary(NamedTuple):
    remote_id: str
    name: str
    folders: list[str]


class Listing(NamedTuple):
    films: list[RemoteFilm]
    complete: bool  # False if the pages didn't add up, as when the library changed meanwhile.


class Challenge(NamedTuple):
    """A sign-in that waits for the member's approval."""

    secret: str
    code: str
    url: str = ""


class SignIn(NamedTuple):
    remote_id: str
    name: str
    token: str


class PlaylistEntry(NamedTuple):
    entry_id: str
    film_id: str


class MediaClient(ABC):
    """Speaks to one server with one token. Use it in a `with` block. Failures raise `JobFailed`.

    A job's client waits a minute and tries reads again. An `impatient` one does neither.
    """

    takes_password = False
    takes_code = False

    def __init__(
        self,
        address: str,
        *,
        token: str = "",
        device_id: str,
        user_id: str = "",
        impatient: bool = False,
    ) -> None:
        self.address, self.token, self.device_id = address, token, device_id
        self.user_id, self.impatient = user_id, impatient
        self.client = Client(headers={"Accept": "application/json", **self.headers()})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.client.__exit__()

    @abstractmethod
    def headers(self) -> dict[str, str]: ...

    @abstractmethod
    def identity(self) -> ServerIdentity: ...

    @abstractmethod
    def libraries(self) -> list[RemoteLibrary]:
        """The libraries that can hold films."""

    @abstractmethod
    def films(self, library_id: str) -> Listing:
        """A library's films, with the facts that are quick to list."""

    @abstractmethod
    def details(self, film_ids: Sequence[str]) -> list[RemoteFilm]:
        """Up to `DETAILS_AT_ONCE` films with all their facts. Their people take a server long."""

    @abstractmethod
    def is_empty(self, library_id: str) -> bool: ...

    @abstractmethod
    def playable_films(self, library_ids: Collection[str]) -> Listing:
        """The films that the account may play, at least in these libraries, with its history."""

    @abstractmethod
    def poster_request(self, film_id: str, poster: str) -> tuple[str, dict[str, Any]]:
        """The path and parameters of a poster of `POSTER_WIDTH`."""

    @abstractmethod
    def playlist(self, playlist_id: str) -> list[PlaylistEntry]: ...

    @abstractmethod
    def create_playlist(self, name: str, film_ids: Sequence[str]) -> str:
        """Make a playlist that only this account sees, and give its id."""

    @abstractmethod
    def refill_playlist(
        self, playlist_id: str, old: Sequence[PlaylistEntry], film_ids: Sequence[str]
    ) -> None: ...

    def sign_in(self, username: str, password: str) -> SignIn:
        raise NotImplementedError

    def start_code(self) -> Challenge:
        raise NotImplementedError

    def finish_code(self, secret: str, server_id: str) -> SignIn | None:
        """None until the member has approved the code."""
        raise NotImplementedError

    def sign_out(self) -> None:  # noqa: B027
        """Have the server revoke the token, if it can."""

    def url(self, path: str) -> str:
        return path if "://" in path else self.address + path

    def request(self, method: str, path: str, read: Callable[[Any], T], **options: Any) -> T:
        timeout = PAGE_TIMEOUT if self.impatient else JOB_TIMEOUT
        retry = method == "GET" and not self.impatient  # A second POST would make a second thing.
        try:
            return self.client.request(
                method, self.url(path), read, retry=retry, timeout=timeout, **options
            )
        except ServiceError as error:
            message = str(error)
            if error.status and error.status >= 300:
                # That message quotes the reply, and a proxy's error page may quote our token.
                message = _("The server answered with HTTP %(status)s.") % {"status": error.status}
            kind = TokenRefused if error.status == 401 else ServiceError
            raise kind(message, error.status, timed_out=error.timed_out) from None

    def get(self, path: str, read: Callable[[Any], T], **parameters: Any) -> T:
        return self.request("GET", path, read, params=parameters)

    def send(self, method: str, path: str, **options: Any) -> None:
        self.request(method, path, lambda reply: None, **options)

    def poster(self, film_id: str, poster: str) -> bytes | None:
        """None if the server has no usable image for it."""
        path, parameters = self.poster_request(film_id, poster)
        image = b""
        try:
            with self.client.http.stream(
                "GET", self.url(path), params=parameters, headers={"Accept": "image/jpeg"}
            ) as reply:
                kind = reply.headers.get("Content-Type", "")
                if not reply.is_success or not kind.startswith(POSTER_TYPES):
                    return None
                for chunk in reply.iter_bytes():
                    image += chunk
                    if len(image) > LARGEST_POSTER:
                        return None
        except httpx.HTTPError:
            raise ServiceError(_("The server stopped sending posters.")) from None
        return image or None


def read_pages(read_page: Callable[[int, int], tuple[list[RemoteFilm], int]]) -> Listing:
    """`read_page(start, size)` gives films from that position, and how many there are in all."""
    films: dict[str, RemoteFilm] = {}
    totals = set()
    start, size = 0, PAGE_SIZE
    while True:
        try:
            page, total = read_page(start, size)
        except ServiceError as error:
            if not error.timed_out or size <= SMALLEST_PAGE:
                raise
            size //= 4
            continue
        totals.add(total)
        before = len(films)
        films.update((film.remote_id, film) for film in page)
        start += len(page)
        if start >= total or len(films) == before:
            return Listing(list(films.values()), complete=totals == {len(films)})
